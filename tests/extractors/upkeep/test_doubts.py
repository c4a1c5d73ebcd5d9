import polars as pl
import pytest

from extractors import frames
from extractors.corrections import AddedField, Corrections
from extractors.upkeep.doubts import SiteResult, find_doubts
from extractors.wrappers.compiled.rules import Compiled, Readings
from extractors.wrappers.wrapper import Field, Rules, Wrapper

COUNT = 20
SIZE = Field("size", "Size", "page", "text", None, 1.0, 0.9)


def doubts(
    titles=None, prices=None, chosen=0.99, other=0.99, sure=0.9, object_pages=COUNT, **changes
):
    """The kinds of doubt about a sound shop, once the arguments have spoiled it."""
    numbers = range(COUNT)
    objects = [
        {
            "url": f"/t1/{n}",
            "object_id": str(n),
            "source_url": f"/t1/{n % object_pages}",
            "title": title,
            "price": price,
        }
        for n, title, price in zip(
            numbers, titles or map(str, numbers), prices or numbers, strict=True
        )
    ]
    templates = [
        {"template_id": "t1", "is_object_template": True, "confidence": chosen},
        {"template_id": "t2", "is_object_template": False, "confidence": other},
    ]
    pages = [{"url": f"/{t}/{n}", "template_id": t} for t in ("t1", "t2") for n in numbers]
    parts = {
        "templates": pl.DataFrame(templates, frames.TEMPLATES),
        "pages": pl.DataFrame(pages, frames.PAGE_TEMPLATES),
        "objects": pl.DataFrame(objects, frames.OBJECTS),
        "labelled": COUNT,
        "refused": 0,
        "wrapper": Wrapper(
            fields=[SIZE],
            core=[Field("price", "price", "page", "number", None, 1.0, sure)],
        ),
        "corrections": Corrections(),
    }
    return find_doubts(SiteResult(**parts | changes))["kind"].to_list()


@pytest.mark.parametrize(
    ("flaw", "kind"),
    [
        ({"objects": frames.OBJECTS.to_frame()}, "no_objects"),
        ({"chosen": 0.55}, "weak_template"),
        ({"other": 0.5}, "rival_template"),
        ({"titles": [None] * COUNT}, "missing_titles"),
        ({"titles": ["Welcome"] * COUNT}, "same_title"),
        ({"prices": [None, 5] * (COUNT // 2)}, "patchy_price"),
        ({"prices": [5] * COUNT}, "same_price"),
        ({"sure": 0.3}, "weak_price"),
        ({"prices": [None] * COUNT, "labelled": 0}, "no_facts"),
        ({"wrapper": Wrapper(fields=[SIZE] * 200)}, "many_fields"),
        (
            {"disputes": pl.DataFrame({"url": ["/t1/0"], "value": ["availability: two"]})},
            "disputed_value",
        ),
        ({"refused": COUNT}, "refused_pages"),
        ({"refused": 2, "object_pages": 2}, "refused_pages"),
        ({"corrections": Corrections(drop=["nothing"])}, "idle_correction"),
        ({"corrections": Corrections(drop=["size"], rename={"size": "fit"})}, "idle_correction"),
        ({"corrections": Corrections(add=[AddedField("x", css="x")])}, "idle_correction"),
    ],
)
def test_each_flaw_raises_its_own_doubt(flaw, kind):
    assert doubts(**flaw) == [kind]


@pytest.mark.parametrize(
    ("compiled", "weighed", "kinds"),
    [
        (Compiled(share=1.0), 12, ["changing_template"]),
        (Compiled(share=1.0), 5, []),
        (Compiled(share=0.6), 12, []),
        (None, COUNT, []),
    ],
)
def test_only_a_steep_rise_of_weighed_objects_is_doubted(compiled, weighed, kinds):
    wrapper = Wrapper(domains={"shop.example": Rules(compiled=compiled)})
    assert doubts(wrapper=wrapper, readings=Readings(COUNT - weighed, weighed)) == kinds


@pytest.mark.parametrize(
    "trait",
    [
        {},
        {"prices": [None] * COUNT},
        {"labelled": 0},
        {"titles": [None] * COUNT, "corrections": Corrections(drop=["title"])},
    ],
)
def test_a_sound_result_raises_none(trait):
    assert doubts(**trait) == []
