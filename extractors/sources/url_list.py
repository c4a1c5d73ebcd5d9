"""A text file with a URL on each line."""

from __future__ import annotations

import re
from pathlib import Path

from extractors.errors import InputError
from extractors.sources.addresses import HOST_NAME, web_url
from extractors.text_files import read_text_file

# A spreadsheet pads a lone column with separators, and quotes a URL that has one in it.
_URL_CELL = re.compile(r"""[\s,;]*(?:"\s*(https?://[^"]+)"|<?(https?://[^\t<>]+))""", re.I)
_NOTE = re.compile(r"\s+#.*|[\s,;]+$")
_NOTHING = re.compile(r"""[\s,;"]*(?:#.*)?""")


def read_url_list(path: Path) -> list[str]:
    """The URLs in order, once each. Blank lines, `#` comments and a heading are passed over."""
    urls: dict[str, None] = {}
    for number, line in enumerate(read_text_file(path).split("\n"), 1):
        if _NOTHING.fullmatch(line):
            continue
        cell = _URL_CELL.match(line)
        if cell and (url := web_url(cell[1] or _NOTE.sub("", cell[2]))):
            urls[url] = None
        elif urls or _was_meant_as_url(line):
            raise InputError(
                f"{path}, line {number}: expected an http or https URL, not {line.strip()[:80]!r}"
            )
    if not urls:
        raise InputError(f"{path}: not a WARC archive, an HTML page or a list of URLs")
    return list(urls)


def _was_meant_as_url(line: str) -> bool:
    return ":/" in line or HOST_NAME.fullmatch(line.strip(' \t"').split("/")[0]) is not None
