"""Pages that wget, HTTrack or a browser saved as files."""

from extractors.sources.folder.files import saved_pages
from extractors.sources.folder.pages import read_saved_pages

__all__ = ["read_saved_pages", "saved_pages"]
