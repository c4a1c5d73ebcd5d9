"""The URLs that users write in the settings, in a form to compare."""

from extractors.document.links import url_key


def with_scheme(url: str) -> str:
    url = url.strip()
    return url if "://" in url else f"https://{url}"


def page_key(url: str) -> str:
    """Equal for spellings of one URL, also without its scheme or its last slash."""
    path, mark, query = url_key(with_scheme(url)).partition("?")
    return path.rstrip("/") + mark + query


def object_key(url: str) -> str:
    """`page_key` with the fragment, which tells the objects of one page apart."""
    fragment = url.strip().partition("#")[2]
    return f"{page_key(url)}#{fragment}" if fragment else page_key(url)
