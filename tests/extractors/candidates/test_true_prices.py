"""What may be taken for the price and is not, and a price that is easily misread."""

from decimal import Decimal

import pytest

from extractors.candidates.page_candidates import find_candidates
from extractors.candidates.prices.figures import MAX_LINES
from extractors.document import parse
from extractors.document.outline import Outline
from extractors.options import Options
from extractors.page import PageList
from extractors.pipeline import find_templates, learn_wrapper
from extractors.wrappers import Wrapper
from tests.extractors.sites import (
    NAMES,
    extract,
    facts,
    html,
    json_ld,
    pages_of,
    pairs,
    product,
    product_page,
    site,
    table,
)

BUY = "<button>Add to cart</button>"


def price(text, kind="price"):
    return f'<p class="{kind}">{text}</p>'


def marked_up(offers, kind="Product", **properties):
    return json_ld({"@type": kind, "name": NAMES[0], "offers": offers, **properties})


def offer(amount, currency="EUR", **properties):
    return {"@type": "Offer", "price": amount, "priceCurrency": currency, **properties}


@pytest.mark.parametrize(
    ("shown", "lang", "amount", "currency"),
    [
        ('<b class="prijs">18 <sup>95</sup></b>', "nl", "18.95", None),
        ('<b class="price">1.018<small>95</small> kr</b>', "da", "1018.95", "DKK"),
        ('<b class="price">OMR 4<sup>250</sup></b>', "en", "4.25", "OMR"),
        ('<b class="price">18,95</b><a href="/buy">Bestellen</a>', "de", "18.95", None),
        ('<b class="price">18<sup>€95</sup></b>', "fr", "18.95", "EUR"),
        ("<div>18.95</div>", "en", "18.95", None),
        (price("2 tỷ"), "vi", "2000000000", None),
        (price("ab 18"), "de", "18", None),
        ("<div>Q 150</div>", "es-GT", "150", "GTQ"),
        (price("-,95 €"), "de", "0.95", "EUR"),
        (price("$0.125"), "en", "0.125", "USD"),
        (price("$2.125"), "en-US", "2.125", "USD"),
        (price("$12.990"), "en", "12990", "USD"),
        (price("$2.990"), "es-CL", "2990", "CLP"),
        (price("1,299 zł"), "pl", "1299", "PLN"),
        (price("4.125"), "ar-KW", "4.125", None),
    ],
)
def test_a_price_in_an_unusual_form(shown, lang, amount, currency):
    record = product(shown + BUY, lang=lang)
    assert (record["price"], record["currency"]) == (Decimal(amount), currency)


@pytest.mark.parametrize(
    "shown",
    [
        price("12 cuotas sin interés de $10") + price("$120"),
        price("ou 3x de 40 €") + price("120 €"),
        price("4 interest-free payments of $30") + price("$120"),
        price("40 € x 3") + price("120 €"),
        price("Rata od 10 zł") + price("120 zł"),
        price("$10/month") + price("$120"),
        price("Monthly: $30") + price("$120"),
        price("Monthly price: $10") + price("$120"),
        price("Get $20 back") + price("$120"),
        price("Havonta 20 €") + price("120 €"),
        price("Cena za kg: 480 Kč") + price("120 Kč"),
        price("Only $120 today") + price("$400"),
        price("$80 for members") + price("$120"),
        price("$80 with Clubcard $120"),
        price("Member price: $80") + price("Regular price: $120"),
        price("Members: $80") + price("Non-members: $120"),
        price("Prix adhérent 80 €") + price("120 €"),
        price("$80", "price price--member") + price("$120"),
        price("$120 Members save 10%"),
        price("48 € / kg") + price("120 €"),
        price("240 € pro 100 ml") + price("120 €"),
        price("1 kg = 48 €") + price("120 €"),
        price("20 € Rabatt") + price("120 €"),
        price("120.00 €") + price("100.84 €"),
        price("-20%") + price("120 €"),
        '<p><b class="price">100 €</b> ohne MwSt.</p><p><span>120 €</span> inkl. MwSt.</p>',
    ],
)
def test_the_price_that_anybody_pays_for_the_whole(shown):
    record = product(shown + BUY)
    assert (record["price"], record["regular_price"]) == (120, None)


def test_a_price_for_members_counts_if_there_is_no_other():
    assert product(price("Member price: $80") + BUY)["price"] == 80


def test_whole_prices_before_and_after_tax_may_be_rounded():
    shown = '<p><b class="price">3 937 Ft</b> + áfa</p><p><span>5 000 Ft</span></p>'
    assert product(shown + BUY, lang="hu")["price"] == 5000


def test_other_figures_in_the_slot_of_the_price():
    others = [
        *("Ring 020 7946 0000", "+49 30 901820", "Price: call 555 1234", "(415) 555-2671"),
        *("Lieferbar ab 2031", "Coming in 2031", "2031", "15%", "<b>15</b> %", "Ships in 3"),
        *("15 € de descuento", "Save $15", "$15 off today", "6 x $15", "Ref. R20417", "12/03/2031"),
        *("ab 12.03.2031", "Get $15 back", "Ely, NV 89301 <i>$</i>", "Main St 204 <i>$$$</i>"),
    ]
    shown = others + [f"${n}.50" for n in range(20, 60)]
    records = site(lambda n: html(n, table(facts(n)), price=price(shown[n])), len(shown))
    assert [text for text, r in zip(shown, records, strict=True) if not r["price"]] == others


@pytest.mark.parametrize("name", ["Club Chair", "Delivery Bag for Long Journeys", "Old Price List"])
def test_the_name_is_no_label_of_the_price(name):
    (record,) = site(lambda n: html(n, price="<div>$40.00</div>", name=name), 1)
    assert (record["price"], record["regular_price"]) == (40, None)


def test_a_name_that_follows_the_price_says_nothing_of_it():
    source = html(0, price="", name="Off White Shirt").replace(
        "<h1>Off White Shirt</h1>", '<b class="price">$40</b> <b class="title">Off White Shirt</b>'
    )
    assert site(lambda _: source, 1)[0]["price"] == 40


@pytest.mark.parametrize(
    ("sheet", "amount", "regular"),
    [
        (".k1{color:red;text-decoration:line-through}", 15, 90),
        ("/* } */ @media screen { b, p > .k1 { text-decoration-line : line-through } }", 15, 90),
        (".price span{text-decoration:line-through}.price .k2{text-decoration:none}", 15, 90),
        ("@media print{.k1{text-decoration:line-through}}", 90, None),
        (".k1:hover,.k1::after,.k1[,a|b{text-decoration:line-through}", 90, None),
    ],
)
def test_a_price_struck_out_by_a_style_sheet(sheet, amount, regular):
    shown = price('<span class="k1">$90</span> <span class="k2">$15</span>')
    record = product(shown + BUY, head=f"<style>{sheet}</style>")
    assert (record["price"], record["regular_price"]) == (amount, regular)


@pytest.mark.parametrize(
    "others",
    [
        '<ol><li><a href="/a">Oak Bed</a> {}</li><li><a href="/b">Ash Bed</a> {}</li></ol>',
        '<div>Try: <a href="/product/77">Oak Bed</a> {}</div>',
    ],
)
def test_a_neighbour_gives_neither_its_price_nor_its_stock(others):
    record = product("<p>Sold out</p>" + others.replace("{}", '<b class="price">$70</b>') + BUY)
    assert (record["price"], record["availability"]) == (None, "OutOfStock")
    record = product(price("$20") + BUY + others.replace("{}", "<b>Sold out</b>"))
    assert (record["price"], record["availability"]) == (20, None)


USED = "https://schema.org/UsedCondition"


@pytest.mark.parametrize(
    "offers",
    [
        [offer(120), offer(90, "GBP")],
        [offer(60, itemCondition={"@id": USED}), offer(120, itemCondition="NewCondition")],
        offer(120, itemCondition=USED),
        {"@type": "AggregateOffer", "lowPrice": 60}
        | {"offers": [offer(60, itemCondition="RefurbishedCondition"), offer(120)]},
        [offer(90, validForMemberTier={"@id": "#gold"}), offer(120)],
        [offer(90, eligibleQuantity={"minValue": 10}), offer(120)],
        offer(120, priceSpecification={"price": 12, "referenceQuantity": {"unitCode": "KGM"}}),
        offer(120, priceSpecification={"price": 10, "priceComponentType": "Installment"}),
        offer(120, priceSpecification={"@type": "DeliveryChargeSpecification", "price": 5}),
        {"priceSpecification": [offer(90, validForMemberTier="gold"), offer(120)]},
        offer("1.2e+2"),
    ],
)
def test_the_offer_in_markup_that_anybody_may_take(offers):
    record = product(BUY, head=marked_up(offers))
    assert (record["price"], record["currency"]) == (120, "EUR")


@pytest.mark.parametrize(
    ("shown", "offers", "amount", "currency"),
    [
        ("$90", [offer(120, "NZD"), offer(90, "AUD")], "90", "AUD"),
        ("90.00", [offer(120), offer(90, "GBP")], "90", "GBP"),
        ("£95", [offer(120), offer(90, "GBP")], "95", "GBP"),
        ("$900", offer(900, "TTD"), "900", "TTD"),
        ("", offer("4.125", "JOD"), "4.125", "JOD"),
        ("", offer("129.900", "IDR"), "129900", "IDR"),
        ("1.290 €", offer("1.290"), "1290", "EUR"),
    ],
)
def test_a_price_has_the_currency_of_its_own_offer(shown, offers, amount, currency):
    record = product(price(shown) + BUY, head=marked_up(offers))
    assert (record["price"], record["currency"]) == (Decimal(amount), currency)


def test_a_sign_that_the_markup_contradicts_gives_no_currency_and_a_doubt():
    record = product(price("120 kr") + BUY, head=marked_up(offer(120, "USD")))
    assert (record["price"], record["currency"]) == (120, None)
    doubt = ("doubt", "currency: the page prints kr, but its markup says USD")
    assert doubt in pairs(record, "inferred")


def meta_price(amount, name="price"):
    return f'<meta property="product:{name}:amount" content="{amount}">' + (
        '<meta property="product:price:currency" content="EUR">'
    )


@pytest.mark.parametrize(
    ("shown", "head", "amount"),
    [
        ("", marked_up(offer(120)) + meta_price(85), None),
        ("", marked_up(offer(120)) + marked_up(offer(85)), None),
        (price("€120") + price("€15"), "", None),
        (price("€120") + price("€15"), meta_price(120), 120),
        (price("€120"), marked_up(offer(120)) + meta_price(85), 120),
        ("", marked_up(offer(120)) + meta_price(85, "sale_price"), 85),
        ("", marked_up([offer(120), offer(85)]) + meta_price(120), 85),
        ("", marked_up(offer(120)) + marked_up(offer(85, "GBP")), 120),
    ],
)
def test_two_prices_that_nothing_settles_give_none_and_a_doubt(shown, head, amount):
    record = product(shown + BUY, head=head)
    doubts = [value[:6] for label, value in pairs(record, "inferred") if label == "doubt"]
    assert (record["price"], doubts) == (amount, [] if amount else ["price:"])


def test_a_page_whose_price_is_in_dispute_is_still_an_object():
    shown = [price("$120") + price("$15"), *(price(f"${n}.50") for n in range(20, 31))]
    records = site(lambda n: html(n, price=shown[n] + BUY), len(shown))
    assert [record["price"] is None for record in records] == [True] + [False] * 11


def test_a_list_price_in_markup_is_the_regular_one():
    listed = {"price": 150, "priceType": "https://schema.org/ListPrice"}
    record = product(BUY, head=marked_up({"priceSpecification": [listed, offer(120)]}))
    assert (record["price"], record["regular_price"], record["currency"]) == (120, 150, "EUR")


def test_references_are_followed_from_a_group_to_its_prices():
    graph = [
        {"@type": "ProductGroup", "name": NAMES[0], "hasVariant": ["#small"]},
        {"@type": "Product", "@id": "#small", "name": "Small", "offers": {"@id": "#offer"}},
        {"@type": "Offer", "@id": "#offer", "priceSpecification": {"@id": "#price"}},
        offer(120) | {"@type": "UnitPriceSpecification", "@id": "#price", "offers": "#offer"},
    ]
    assert product(BUY, head=json_ld({"@graph": graph}))["price"] == 120


@pytest.mark.parametrize(
    ("kind", "sku"), [("Drug", "A-1"), ("Audiobook", "A-1"), ("CollectionPage", None)]
)
def test_any_type_that_is_offered_is_a_thing(kind, sku):
    assert product(price("€120") + BUY, head=marked_up(offer(120), kind, sku="A-1"))["sku"] == sku


@pytest.mark.parametrize(
    ("codes", "gtin"),
    [
        ({"gtin": "https://id.gs1.org/01/09506000134352/10/AB1?17=301231"}, "09506000134352"),
        ({"gtin": "(01)09506000134352"}, "09506000134352"),
        ({"gtin8": "00000000"}, None),
        ({"gtin": "0", "gtin13": "950 6000 13435-2"}, "9506000134352"),
        ({"gtin13": "9506000134353"}, None),
    ],
)
def test_gtin(codes, gtin):
    assert product(BUY, head=marked_up(offer(120), **codes))["gtin"] == gtin


def sale_pages(shown, count, markup):
    def source(n):
        offered = shown.replace("OLD", f"${n + 100}.00").replace("NEW", f"${n + 70}.00")
        head = json_ld({"@type": "Product", "name": NAMES[n % 12], "offers": {"price": n + 100}})
        return product_page(offered + BUY, head * markup, n=n)

    return pages_of(source, count)


@pytest.fixture(scope="module", params=[(6, False), (6, True), (60, False)], ids=str)
def before_the_sale(request):
    """With sixty pages, the wrapper is compiled. The markup keeps the old price."""
    pages, options = PageList(sale_pages(price("OLD"), *request.param)), Options(workers=1)
    wrapper = learn_wrapper(pages, find_templates(pages, options), options)
    return Wrapper.from_json(wrapper.to_json()), request.param[1]


@pytest.mark.parametrize(
    "shown",
    [
        price("<del>OLD</del> <ins>NEW</ins>"),
        price("<s>OLD</s>") + "<p>NEW</p>",
        price("OLD", "price old") + price("NEW", "x"),
        '<p class="price" style="text-decoration: line-through">OLD</p><p>NEW</p>',
        price("OLD") + price("NEW", "sale-price"),
        price("NEW", "special") + price("OLD"),
        price("OLD") + "<p><b>Sale:</b> NEW</p>",
        price("OLD") + "<p>-30%</p><p>Jetzt nur NEW</p>",
        price("OLD <span class='promo'>NEW</span>"),
        price("Was OLD, now NEW"),
        price("OLD", "price was") + "<p>Spring</p><p>Hurry</p><p>-30%</p><p>Ends soon</p>Now NEW",
        price("OLD") + price("NEW", "x9"),
        price("OLD NEW"),
    ],
)
def test_a_stored_wrapper_reads_a_sale_price_beside_the_old_one(before_the_sale, shown):
    wrapper, markup = before_the_sale
    found = [
        (r["price"], r["regular_price"]) for r in extract(sale_pages(shown, 2, markup), wrapper)
    ]
    is_unsaid = shown in (price("OLD") + price("NEW", "x9"), price("OLD NEW"))
    # With no word or style to call it a sale, the markup settles which amount is the price.
    assert found == ([(100, None), (101, None)] if is_unsaid and markup else [(70, 100), (71, 101)])


def test_only_the_amounts_near_the_title_are_weighed():
    history = "".join(f"${number}.25<br>" for number in range(1, 3 * MAX_LINES))
    (page,) = pages_of(lambda _: product_page(price("$120") + BUY, after=history), 1)
    amounts = find_candidates(Outline(parse(page))).amounts
    assert len(amounts) <= MAX_LINES
    assert max(amounts, key=lambda amount: amount.score).size == 120
