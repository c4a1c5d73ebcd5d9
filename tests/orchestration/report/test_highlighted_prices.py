from decimal import Decimal

import lxml.html
import pytest

from extractors.document import parse
from extractors.page import Page
from extractors.wrappers.applying import ExtractedObject, Origin
from orchestration.report.site.inert_page import inert_copy
from orchestration.report.site.sample_page import object_values

MARKUP = "<script id=from>{price: 1234.50}</script>"


@pytest.mark.parametrize(
    ("body", "marked"),
    [
        ("<p id=from>Now 1.234,50 € with tax</p>", ["1.234,50 €"]),
        ("<p>Only <b><i id=from>€</i><i>1234</i><sup>50</sup></b>", ["€123450"]),
        (f"{MARKUP}<p>Item 1234.50<p>€99.00<p>Yours for €1,234.50 today", ["€1,234.50"]),
        (f"{MARKUP}<p><i>€</i><b>1234.50</b>", ["€1234.50"]),
        (f"{MARKUP}<p>Item 1234.50<noscript>€1234.50</noscript>", []),
    ],
    ids=["reworded", "split", "markup", "markup and split", "not printed"],
)
def test_a_price_is_marked_as_it_is_printed(body, marked):
    other = "<p>Seen before: € 1234.5</p>" * bool(marked)
    html = f"<meta charset=utf-8>{other}<h1>Tent</h1>{body}"
    root = parse(Page("http://a.test/", html.encode())).root
    row = {"title": "Tent", "price": Decimal("1234.50"), "currency": "EUR", "pairs": []}
    price = Origin("//*[@id='from']", 1, is_printed=MARKUP not in body)
    origins = {"title": Origin("//h1", 1, True), "price": price, "currency": price}
    copy, _ = inert_copy(root, object_values(root, ExtractedObject(row, origins, None)))
    marks = lxml.html.fromstring(copy).xpath("//mark[@data-label = 'price, currency']")
    assert ["".join(mark.text_content().split()) for mark in marks] == [
        text.replace(" ", "") for text in marked
    ]
