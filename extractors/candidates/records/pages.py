"""A record as a small page of its own, which is then read as any detail page is."""

from __future__ import annotations

from copy import deepcopy
from dataclasses import dataclass, field
from itertools import islice

from lxml import etree

from extractors.candidates.layouts.tables import cell_span
from extractors.candidates.records.record import Record
from extractors.document import Document, Element
from extractors.document.links import base_url
from extractors.document.outline import Node, xpath_of
from extractors.document.text import is_hidden, text_of, tidy

MAX_COLUMNS = 60
MAX_HEAD_ROWS = 3
# The class of a cell with its head, and the start of the cell's own. Neither can name a field.
HEADED_CELL = "row-cell"
COLUMN = "column-"

_CELL_ROLES = ("cell", "gridcell", "rowheader")


@dataclass
class RecordPage:
    """`document` holds a copy of the record. `originals` gives the source of each copied part."""

    document: Document
    top: Element
    originals: dict[Element, Element] = field(default_factory=dict)
    _xpaths: dict[Element, tuple[str, str]] = field(default_factory=dict)

    def xpath_on_page(self, copy: Element) -> str:
        part: Element | None = copy
        while part is not None and part not in self.originals:
            part = part.getparent()
        if part is None:
            return xpath_of(self.top)
        # An absolute path counts all the records before this one, so that is done only once.
        if part not in self._xpaths:
            self._xpaths[part] = xpath_of(part), xpath_of(self.originals[part])
        (start, on_page), path = self._xpaths[part], xpath_of(copy)
        if path.startswith(start):
            return on_page + path[len(start) :]
        return xpath_of(dict(zip(part.iter(), self.originals[part].iter(), strict=True))[copy])


class RecordCopier:
    """For one page's records, in page order. The copies have the page's URL."""

    def __init__(self, page: Document) -> None:
        self._url, self._tables = page.url, _Tables()
        language = page.root.get("lang") or page.root.get("xml:lang")
        self._blank = etree.Element("html", {"lang": _storable(language or "")})
        etree.SubElement(
            etree.SubElement(self._blank, "head"), "base", href=_storable(base_url(page))
        )

    def of_element(self, element: Element) -> RecordPage:
        # Just below the root an element has no class in its path, so odd and even rows are alike.
        made = self._blank_page(element)
        made.document.root.append(self._part(element, made))
        return made

    def of_record(self, record: Record) -> RecordPage:
        if record.root:
            return self.of_element(record.root.element)
        top = next(part for part in record.parts if isinstance(part, Node)).element
        made = self._blank_page(top)
        holder = etree.SubElement(made.document.root, "div")
        for part in record.parts:
            if isinstance(part, Node):
                holder.append(self._part(part.element, made))
            else:
                etree.SubElement(holder, "span").text = _storable(part.text)
        _add_pictures(record, holder, made)
        return made

    def _blank_page(self, top: Element) -> RecordPage:
        return RecordPage(Document.of_tree(self._url, deepcopy(self._blank), top), top)

    def _part(self, element: Element, page: RecordPage) -> Element:
        cells = self._tables.cells(element)
        return _row(element, cells, page) if cells else _copy(element, page)


def _storable(text: str) -> str:
    """The parser lets characters into a tree that nothing else may put there."""
    return tidy(text).replace("\ufffe", "").replace("\uffff", "")


def _copy(element: Element, page: RecordPage) -> Element:
    copy = deepcopy(element)
    copy.tail = None
    page.originals[copy] = element
    return copy


def _add_pictures(record: Record, holder: Element, page: RecordPage) -> None:
    """Siblings with no text are no parts of a run, yet a picture among them is the record's."""
    elements = [part.element for part in record.parts if isinstance(part, Node)]
    comes_first = _has_only_picture(record.container.element[0])
    for element in elements:
        sibling = element.getprevious() if comes_first else element.getnext()
        if sibling is not None and _has_only_picture(sibling):
            holder.append(_copy(sibling, page))


def _has_only_picture(element: Element) -> bool:
    return next(element.iter("img"), None) is not None and not text_of(element)


def _row(row: Element, cells: list[tuple[int, str, Element]], page: RecordPage) -> Element:
    """Each cell gets its column's number as a class, and its head as a label."""
    block = etree.Element("div")
    if href := row.get("href") or row.get("data-href"):
        etree.SubElement(block, "a", href=_storable(href))
    for column, head, cell in cells:
        copy = _copy(cell, page)
        copy.tag = "dd" if head else "div"
        copy.set("class", _storable(f"{COLUMN}{column + 1} {cell.get('class', '')}"))
        if head:
            pair = etree.SubElement(block, "dl", {"class": HEADED_CELL})
            etree.SubElement(pair, "dt").text = _storable(head)
            pair.append(copy)
        else:
            block.append(copy)
    return block


class _Tables:
    """The cells of rows as they are displayed. Rows must be asked for in page order."""

    def __init__(self) -> None:
        self._heads: dict[Element, dict[int, str]] = {}
        # For each table and column: a cell that spans rows, and how many rows it has left.
        self._spanning: dict[Element, dict[int, tuple[Element, int]]] = {}

    def cells(self, row: Element) -> list[tuple[int, str, Element]]:
        """Each cell with its column and head. Empty if the element is no row of a table."""
        if not _cells_of(row):
            return []
        above = list(islice(row.iterancestors(), 3)) or [row]
        table = next((e for e in above if e.tag == "table" or _role(e, "table", "grid")), above[0])
        if table not in self._heads:
            self._heads[table] = _heads_of(table, row)
        heads = self._heads[table]
        placed = _place_cells(row, self._spanning.setdefault(table, {}))
        return [
            (column, "" if cell_span(cell, "colspan") > 1 else heads.get(column, ""), cell)
            for column, cell in placed.items()
        ]


def _role(element: Element, *roles: str) -> bool:
    return element.get("role") in roles


def _cells_of(row: Element) -> list[Element]:
    if row.tag == "tr":
        return list(row.iterchildren("td", "th"))
    return [c for c in row if _role(c, *_CELL_ROLES, "columnheader")] if _role(row, "row") else []


def _place_cells(row: Element, spanning: dict[int, tuple[Element, int]]) -> dict[int, Element]:
    placed = {column: cell for column, (cell, _) in spanning.items()}
    for column, (cell, left) in list(spanning.items()):
        spanning[column] = cell, left - 1
        if left == 1:
            del spanning[column]
    column = 0
    for cell in _cells_of(row):
        while column in placed:
            column += 1
        if column >= MAX_COLUMNS:
            break
        placed[column] = cell
        if (rows := cell_span(cell, "rowspan")) > 1:
            spanning[column] = cell, rows - 1
        column += cell_span(cell, "colspan")
    return dict(sorted(placed.items()))


def _heads_of(table: Element, first_record: Element) -> dict[int, str]:
    """From the rows above the first record. Of heads in several rows, the lowest counts."""
    heads: dict[int, str] = {}
    spanning: dict[int, tuple[Element, int]] = {}
    rows = (e for e in table.iter() if e.tag == "tr" or _role(e, "row"))
    for row in islice(rows, MAX_HEAD_ROWS):
        if row is first_record:
            break
        if len(placed := _place_cells(row, spanning)) > 1 and not is_hidden(row):
            heads |= {n: text for n, cell in placed.items() if (text := _head_text(cell))}
    return heads


def _head_text(cell: Element) -> str:
    text = text_of(cell).strip("▲▼↑↓⇅ ") or cell.get("title") or cell.get("aria-label") or ""
    return "Number" if text == "#" else text
