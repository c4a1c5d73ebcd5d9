"""A template, as data for JSON and as text."""

from __future__ import annotations

from typing import Any, NamedTuple, TypeAlias

from extractors.methods.exalg.tokens import spelling


class Frame(NamedTuple):
    """A class that occurs once, with what stands before, between and after its tokens."""

    tokens: list[str]
    gaps: list[Template]


class Repeat(NamedTuple):
    """A class that occurs any number of times, each from the token `first` to `last`."""

    first: str
    last: str
    before: Template
    body: Template
    between: Template
    after: Template


# A string is text that never varies, and None is a slot for data.
Template: TypeAlias = Frame | Repeat | str | None


def to_data(template: Template) -> Any:
    match template:
        case Frame(tokens, gaps):
            return {"tokens": tokens, "gaps": [to_data(gap) for gap in gaps]}
        case Repeat(first, last):
            return {"repeat": [first, last], "gaps": [to_data(gap) for gap in template[2:]]}
    return template


def from_data(data: Any) -> Template:
    if data is None or isinstance(data, str):
        return data
    gaps = [from_data(gap) for gap in data["gaps"]]
    if "tokens" in data:
        return Frame(data["tokens"], gaps)
    first, last = data["repeat"]
    return Repeat(first, last, *gaps)


def to_text(template: Template) -> str:
    match template:
        case Frame(tokens, gaps):
            parts = [to_text(gaps[0])]
            for token, gap in zip(tokens, gaps[1:], strict=True):
                parts += spelling(token), to_text(gap)
        case Repeat(_, _, before, body, between, after):
            parts = [to_text(before), "(", to_text(body), to_text(between), ")*", to_text(after)]
        case _:
            return "$content" if template is None else template
    return " ".join(filter(None, parts))
