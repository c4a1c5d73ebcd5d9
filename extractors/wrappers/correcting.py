"""Applying the user's corrections to readings and to fields."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from extractors.auto.embedded import machine_amount
from extractors.auto.reading import Fact, Found, Reading
from extractors.corrections import AddedField, Corrections
from extractors.document import Document
from extractors.document.text import squash
from extractors.errors import InputError
from extractors.values.money import currency_of, find_money
from extractors.values.stock import read_stock
from extractors.wrappers.fields import CORE_COLUMNS, RESERVED_COLUMNS, column_name
from extractors.wrappers.wrapper import Conventions, Field

Added = dict[str, list[tuple[str, str]]]


def read_added(document: Document, fields: Sequence[AddedField]) -> Added:
    return {field.name: list(field.read(document)) for field in fields}


def add_fields(reading: Reading, added: Added, conventions: Conventions) -> None:
    """An added field replaces whatever was learned under its name."""
    for name, values in added.items():
        if name in CORE_COLUMNS:
            reading.core.pop(name, None)
            for text, xpath in values[:1]:
                _set_core(reading, name, text, xpath, conventions)
        else:
            reading.facts = [fact for fact in reading.facts if squash(fact.label) != squash(name)]
            reading.facts += [Fact(text, xpath, 1.0, name, "inferred") for text, xpath in values]


def _set_core(reading: Reading, name: str, text: str, xpath: str, conventions: Conventions) -> None:
    value: str | None = text
    if name == "availability":
        value = read_stock(text)
    elif name in ("price", "regular_price"):
        money = next(find_money(text), None)
        sign = conventions.decimal_sign
        amount = money.amount(sign) if money else machine_amount(text, sign)
        value = None if amount is None else f"{amount:f}"
        if money and (currency := currency_of(money.sign, conventions.currency)):
            reading.core["currency"] = Found(currency, xpath, 1.0)
    if value is not None:
        reading.core[name] = Found(value, xpath, 1.0)


def is_named(field: Field, name: str) -> bool:
    return name == field.field or (name not in CORE_COLUMNS and squash(name) == squash(field.label))


def corrected_fields(fields: Sequence[Field], corrections: Corrections) -> list[Field]:
    kept: list[Field] = []
    for field in fields:
        if not any(is_named(field, name) for name in corrections.drop):
            names = (new for old, new in corrections.rename.items() if is_named(field, old))
            new = next(names, None)
            is_free = new is not None and all(other.field != column_name(new) for other in kept)
            kept.append(replace(field, field=column_name(new)) if new and is_free else field)
    columns = [*RESERVED_COLUMNS, *(field.field for field in kept)]
    for new in map(column_name, corrections.rename.values()):
        if columns.count(new) > 1:
            raise InputError(f"cannot rename a field to {new!r}: another column has that name")
    return kept
