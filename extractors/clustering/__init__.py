"""Grouping pages by template. A new clusterer is one file and one line here."""

from extractors.registry import Registry

CLUSTERERS = Registry(
    {
        "auto": "extractors.clustering.paths:PathClusterer",
        "mdl": "extractors.clustering.mdl:MdlClusterer",
    }
)
