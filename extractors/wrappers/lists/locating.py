"""Finding the records of a known shape on a page."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from extractors.candidates.records.finding import RecordList, find_lists
from extractors.candidates.records.grouping import child_records, sibling_records
from extractors.candidates.records.record import Record, Structure, bits_of, kind_of, likeness
from extractors.candidates.records.surroundings import aside_depths
from extractors.document.outline import Outline
from extractors.errors import InputError
from extractors.wrappers.lists.rules import ListShape

MAX_RECORDS = 20_000
# How like its shape a record must be, and one that has the shape's tag and class.
LIKE_SHAPE, LIKE_SHAPE_OF_ITS_KIND = 0.55, 0.35
SHAPE_RECORDS = 30


def shape_of(found: RecordList) -> ListShape:
    records, group = found.records[:SHAPE_RECORDS], found.group
    counts = Counter(feature for record in records for feature in record.features())
    features = sorted(feature for feature, count in counts.items() if 2 * count >= len(records))
    kind = Counter(kind_of(record.parts[0]) for record in records).most_common(1)[0][0]
    return ListShape([group.place], kind, features, group.lead is None, group.is_aside)


def are_alike(one: ListShape, other: ListShape) -> bool:
    is_same_sort = (one.has_root, one.is_aside) == (other.has_root, other.is_aside)
    return is_same_sort and fits_shape(one, other.kind, bits_of(other.features))


def locate_records(outline: Outline, shapes: Sequence[ListShape], anywhere: bool) -> list[Record]:
    """Those at the shapes' places. With `anywhere`, else those of a like list at a new place."""
    structure = Structure(outline)
    records = _at_known_places(structure, shapes)
    if not records and anywhere:
        lists = find_lists(outline).lists
        alike = (f for f in lists if any(are_alike(shape, shape_of(f)) for shape in shapes))
        records = next((found.records for found in alike), [])
    if len(records) > MAX_RECORDS:
        raise InputError(f"{len(records):,} records, past the limit of {MAX_RECORDS:,} on a page")
    return records


def add_shape(shapes: list[ListShape], shape: ListShape) -> None:
    """Adds its places to a like shape, or else the shape itself."""
    for known in shapes:
        if are_alike(known, shape):
            known.places = sorted({*known.places, *shape.places})
            return
    shapes.append(replace(shape))


def _at_known_places(structure: Structure, shapes: Sequence[ListShape]) -> list[Record]:
    places = {place for shape in shapes for place in shape.places}
    containers = [(n, at) for n in structure.outline.nodes if (at := structure.place(n)) in places]
    depths = aside_depths(structure.outline) if containers else []
    for shape in shapes:
        records = [
            record
            for node, place in containers
            if place in shape.places
            for record in (
                child_records(node) if shape.has_root else sibling_records(node, shape.kind)
            )
            if shape.is_aside or depths[record.start] > node.depth
            if fits_shape(shape, kind_of(record.parts[0]), structure.bits(record.parts))
        ]
        if records:
            return sorted(records, key=lambda record: record.start)
    return []


def fits_shape(shape: ListShape, kind: str, bits: int) -> bool:
    needed = LIKE_SHAPE_OF_ITS_KIND if kind == shape.kind and "." in kind else LIKE_SHAPE
    is_same_tag = kind.partition(".")[0] == shape.kind.partition(".")[0]
    return is_same_tag and likeness(bits_of(shape.features), bits) >= needed
