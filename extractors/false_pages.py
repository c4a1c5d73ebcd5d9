"""Pages that answer 200 and yet are not the page that was asked for."""

from __future__ import annotations

from extractors.values import words

MAX_HEADING_CHARS = 80


def false_page(heading: str, page_title: str) -> str | None:
    """What the page is instead, going by its heading and `<title>`."""
    for text in (heading, page_title):
        if len(text) <= MAX_HEADING_CHARS and words.NOT_A_PAGE.search(text.lower()):
            return f"it is an error page or a wall: {text}"
    return None
