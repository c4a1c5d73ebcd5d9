import json
from datetime import date

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from extractors.asking import choices_from_data, choices_to_data, parse_fields
from extractors.options import Options
from extractors.page import Page, PageList
from extractors.pipeline import choose_fields, extract_records, find_templates, learn_wrapper
from orchestration.cli.run.extract import extract

TREES = "Alder Birch Cedar Elm Fir Hazel Larch Maple Oak Pine Rowan Willow".split()
TOWNS = "Ashby Brill Corfe Deal".split()
COUNT = len(TREES)


def page(url, body, language="en", title="Things"):
    html = (
        f'<html lang="{language}"><head><meta charset="utf-8"><title>{title}</title></head><body>'
        '<nav><a href="/">Home</a> <a href="/colours">Colours</a> <a href="/help">Help</a></nav>'
        f"<main>{body}</main><footer>Call (020) 555-0199. Since 1987.</footer></body></html>"
    )
    return Page(url, html.encode(), "text/html")


def details(facts, language="en", count=COUNT):
    def one(n):
        name = f"{TREES[n % COUNT]} number {n}"
        body = f'<h1>{name}</h1><p class="price">€{100 + n}</p>{facts(n)}'
        return page(f"https://s.example/p/{n:03}", body, language, name)

    return [one(n) for n in range(count)]


def listing(card):
    cards = "".join(
        f'<li class="c"><h2><a href="/p/{n:03}">{TREES[n]} number {n}</a></h2>{card(n)}</li>'
        for n in range(COUNT)
    )
    return [page("https://s.example/list", f"<h1>Results</h1><ul>{cards}</ul>")]


def table(*rows):
    cells = "".join(f"<tr><th>{label}</th><td>{value}</td></tr>" for label, value in rows)
    return f"<table>{cells}</table>"


def ask(pages, fields, **more):
    """Each object's answers in the order of the pages, and the choices by name."""
    choices = {}
    options = Options(workers=1, fields=parse_fields([fields]))
    rows = extract_records(
        PageList(pages), options, on_choice=lambda c: choices.update({c.asked.name: c}), **more
    )
    return [row["fields"] for row in sorted(rows, key=lambda row: row["url"])], choices


def learned(pages):
    pages, options = PageList(pages), Options(workers=1)
    return pages, learn_wrapper(pages, find_templates(pages, options), options), options


def test_labels_in_another_language_give_the_asked_units():
    def facts(n):
        weight = f"{n + 1},5 kg" if n % 2 else f"{500 + n} gram"
        rows = ("Merk", TOWNS[n % 4]), ("Kleur", ["rood", "groen"][n % 2]), ("Gewicht", weight)
        return table(*rows, ("Hoogte (mm)", 300 + 10 * n), ("Verschenen", f"{n + 1} maart 2021"))

    fields = "brand,colour,weight_kg:number,height_cm:number,released:date,price:number"
    rows, choices = ask(details(facts, "nl"), fields)
    assert rows[1] == {
        "brand": "Brill",
        "colour": "groen",
        "weight_kg": 2.5,
        "height_cm": 31,
        "released": date(2021, 3, 2),
        "price": 101,
    }
    assert rows[2]["weight_kg"] == 0.502
    assert choices["colour"].source == "the label 'Kleur'" and choices["colour"].warning is None


@pytest.mark.parametrize(
    "markup",
    [
        '<span data-testid="listing-location">{}</span>',
        '<div class="Card_location__x8f3a">{}</div>',
        '<div><span itemprop="addressLocality">{}</span></div>',
        '<div><i class="fa fa-map-marker"></i> {}</div>',
        '<div><svg><use href="#icon-location"></use></svg><span>{}</span></div>',
        '<div><img src="/i/pin.svg" alt="Location"><span>{}</span></div>',
        '<div><a href="/city/7/">{}</a></div>',
        '<div data-city="{}">Apply now</div>',
        "<div>Full time · Standort: {} · New</div>",
    ],
)
def test_a_hint_names_a_value_that_has_no_label(markup):
    rows, _ = ask(listing(lambda n: f"<b>€{n + 5}</b>" + markup.format(TOWNS[n % 4])), "location")
    assert [row["location"] for row in rows] == TOWNS * 3


def test_a_key_in_the_page_s_data_names_a_value():
    def facts(n):
        thing = {"@type": "Book", "name": f"{TREES[n]} number {n}", "numberOfPages": 200 + n}
        thing["author"] = [{"name": f"A. {TOWNS[n % 4]}"}, {"name": "B. Second"}]
        return f'<script type="application/ld+json">{json.dumps(thing)}</script>'

    rows, _ = ask(details(facts), "page_count:number,author,authors:list")
    expected = {"page_count": 201, "author": "A. Brill", "authors": ["A. Brill", "B. Second"]}
    assert rows[1] == expected


def test_a_line_of_facts_is_split_and_a_missing_fact_shifts_none():
    def card(n):
        beds = f" · {n % 3 + 1} bed{'s' * bool(n % 3)}" if n % 4 else ""
        return f"<p>{n + 2} guests{beds} · {40 + n} m²</p><b>€{n + 50}</b>"

    rows, _ = ask(listing(card), "guests:number,beds:number,area_m2:number")
    assert rows[3:5] == [
        {"guests": 5, "beds": 1, "area_m2": 43},
        {"guests": 6, "beds": None, "area_m2": 44},
    ]


def test_values_that_nothing_names_are_told_by_their_shape():
    def card(n):
        facts = f"201{n % 10}", f"{n + 1}0,000 km", ["Diesel", "Petrol"][n % 2]
        return "".join(f"<span>{fact}</span> " for fact in facts) + f"<b>€{n + 1},900</b>"

    rows, choices = ask(listing(card), "year:number,fuel,mileage_km:number")
    assert rows[3] == {"year": 2013, "fuel": "Petrol", "mileage_km": 40000}
    assert "right form" in choices["fuel"].reason


def test_two_fields_do_not_take_one_slot():
    pages = details(lambda n: table(("Weight", f"{n + 2} kg"), ("Size", "SML"[n % 3])))
    rows, choices = ask(pages, "shipping_weight_kg:number,weight_kg:number")
    assert rows[0] == {"shipping_weight_kg": None, "weight_kg": 2}
    assert "fills another field" in choices["shipping_weight_kg"].reason


def test_a_field_that_the_site_lacks_stays_empty_and_says_so():
    def facts(n):
        rows = ("Width", f"{n + 20} cm"), ("EAN", f"40063813339{n:02}"), ("Warranty", "2 years")
        rows += (("Review date", f"2020-01-{n + 10}"),)
        return f'<p class="text-color-muted">Item {n}</p>' + table(*rows)

    fields = "height_cm:number,wingspan_m:number,phone,colour,duration_min:number,released:date"
    rows, choices = ask(details(facts), fields)
    assert {value for row in rows for value in row.values()} == {None}
    assert all("left empty" in choice.warning for choice in choices.values())


def test_numbers_are_in_one_unit_even_if_none_is_asked():
    def facts(n):
        return table(("Weight", f"{n + 2} kg" if n else "500 g"), ("Size", "SML"[n % 3]))

    rows, choices = ask(details(facts), "weight:number")
    assert [row["weight"] for row in rows[:2]] == [0.5, 3]
    assert "in kg" in choices["weight"].reason


def test_a_unit_that_the_site_never_prints_is_a_stated_guess():
    pages = details(lambda n: table(("Weight", n + 2), ("Size", "SML"[n % 3])))
    rows, choices = ask(pages, "weight_kg:number")
    assert rows[0] == {"weight_kg": 2}
    assert "taken to be in kg" in choices["weight_kg"].warning


def test_a_regular_price_is_never_just_the_price():
    def card(n):
        was = f'<del class="was">€{n + 30}</del>' * (n % 4 == 0)
        return f'{was} <span class="full-price">€{n + 20}</span>'

    rows, _ = ask(listing(card), "original_price:number")
    assert [row["original_price"] for row in rows[:5]] == [30, None, None, None, 34]


def test_each_template_of_a_site_has_its_own_source():
    def facts(n):
        if n % 2:
            return table(("Manufacturer", TOWNS[n % 4]), ("Size", "SML"[n % 3]))
        return f'<section><div class="maker">{TOWNS[n % 4]}</div><p>Made to last.</p></section>'

    rows, _ = ask(details(facts), "brand")
    assert [row["brand"] for row in rows] == TOWNS * 3


def test_a_block_that_the_wrapper_skips_is_read_when_it_holds_an_answer():
    def facts(n):
        talk = f"<h3>Reviews</h3><p>Fine.</p><p>Good.</p><span class='review-count'>{n + 3}</span>"
        filler = "".join(f"<p>Step {step}</p>" for step in range(15))
        return (
            table(("Size", "SML"[n % 3]), ("Colour", "Red"))
            + filler
            + f"<div id=reviews>{talk}</div>"
        )

    pages = details(facts, count=70)
    (rules,) = learned(pages)[1].domains.values()
    assert any(path.endswith("#reviews") for path in rules.compiled.skipped_paths)
    rows, _ = ask(pages, "review_count:number")
    assert [row["review_count"] for row in rows] == list(range(3, 73))


def test_a_stored_choice_is_kept_and_follows_its_values_through_a_redesign():
    def site(*labels):
        return learned(
            details(lambda n: table(*zip(labels, (TOWNS[n % 4], TREES[n]), strict=True)))
        )

    asked = parse_fields(["location"])
    pages, wrapper, options = site("Town", "Wood")
    text = json.dumps(choices_to_data(choose_fields(pages, wrapper, None, asked, options)))
    stored = choices_from_data(json.loads(text))
    for labels, source in [(("Town", "Location"), "Town"), (("Found at", "Wood"), "Found at")]:
        pages, wrapper, options = site(*labels)
        [choice] = choose_fields(pages, wrapper, None, asked, options, stored)
        assert (choice.source, choice.coverage) == (f"the label {source!r}", 1)


def test_the_command_prints_the_fields_and_tells_what_it_lacks(tmp_path):
    for n, saved in enumerate(
        details(lambda n: table(("Farbe", TOWNS[n % 4]), ("Jahr", 2000 + n)))
    ):
        (tmp_path / f"{n:02}.html").write_bytes(saved.body)
    fields = ["--fields", "colour,year:number", "--fields", "isbn"]
    result = CliRunner().invoke(extract, [str(tmp_path), "--workers", "1", *fields])
    first = json.loads(result.stdout.splitlines()[0])
    assert first["fields"] == {"colour": "Ashby", "year": 2000, "isbn": None}
    assert "isbn: left empty" in result.stderr


SCRAPS = """<div class="rating">|<span data-brand="|<i class="pin" title="4 stars">|<h3>|</h3>|<dl>
|<dt>|<dd>|<a href="/author/|<a href="tel:|<b hidden>|<button>|<img alt="Weight">|<br>|">|</div>
|</i>|Author|Weight|by|beds|Posted|:|·|(|)|4.5|12|kg|2020-01-02|€|#|İ|ß|'|<svg><use href="#|{n}"""
ANYTHING = "brand,author,tags:list,location,weight_kg:number,beds:number,rating:number,posted:date"


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.sampled_from(SCRAPS.split("|")), max_size=25))
def test_asking_changes_and_loses_no_object_of_any_markup(scraps):
    pages = details(lambda n: " ".join(scraps).replace("{n}", str(n)), count=3)
    pages, wrapper, options = learned(pages)
    asking = Options(workers=1, fields=parse_fields([ANYTHING, "phone,description"]))
    rows = list(extract_records(pages, asking, wrapper))
    assert all(len(row.pop("fields")) == len(asking.fields) for row in rows)
    assert rows == list(extract_records(pages, options, wrapper))
