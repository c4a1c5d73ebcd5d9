"""Which offers are one product, even where only two are there to compare."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extractors.matching.grouping import Groups
from extractors.matching.matcher import match_offers
from extractors.matching.offer import Offer

EAN, OTHER_EAN, UPC = "4006381333931", "4012345678901", "036000291452"


def offer(site, given):
    return Offer(site, given) if isinstance(given, str) else Offer(site, **given)


def are_one(ours, theirs):
    first, second = match_offers([offer("a", ours), offer("b", theirs)])
    return first.product == second.product


def products(offers, **rulings):
    return [match.product for match in match_offers(offers, **rulings)]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("Bosch SMS46MI08E Serie 4", "BOSCH Serie|4 SMS 46 MI 08 E dishwasher, silver"),
        ("Varda KT-450X kettle", "Kettle Varda KT450X"),
        ("Varda KT45 0X9 kettle", "Varda KT 450X9 water boiler"),
        ("Quillon Rowan flask 0,5 l", "Quillon Rowan Flask 500ml"),
        ("Quillon Nova 5 phone 64GB", "Quillon Nova 5, 4 GB RAM, 64 GB, with case"),
        ("Varda Crème Brûlée torch", "VARDA CREME BRULEE TORCH"),
        ("Varda AA batteries, pack of 4", "Varda AA Batteries 4-pack"),
        ("ヴァルダ 電気ケトル KT450X", "ヴァルダ KT450X 電気ケトル"),
        ({"title": "Kettle", "gtin": UPC}, {"title": "Wasserkocher", "gtin": f"0{UPC}"}),
        ({"title": "Varda kettle", "mpn": "KT-450"}, {"title": "Varda boiler", "mpn": "kt 450"}),
        ({"title": "Rowan tunnel tent", "brand": "Varda"}, "Varda Rowan Tunnel Tent, green"),
        ({"title": "Varda Rowan shirt", "options": ("M",)}, "Varda Rowan shirt, size M"),
    ],
)
def test_one_product_in_other_words(ours, theirs):
    assert are_one(ours, theirs)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("Quillon Nova 5 phone 4GB 64GB", "Quillon Nova 5 phone 4GB 128GB"),
        ("Quillon Rowan flask 0,5 l", "Quillon Rowan flask 750 ml"),
        ('Varda Vista monitor 27"', "Varda Vista monitor 32 inch"),
        ("Varda AA batteries 4-pack", "Varda AA batteries, pack of 12"),
        ("Varda cola 330 ml", "Varda cola 6 x 330 ml"),
        ("Bosch SMS46MI08E Serie 4", "Bosch SMS46MI05E Serie 4"),
        ("Quillon Nova 5 phone", "Quillon Nova 6 phone"),
        ("Quillon Nova 5 phone", "Quillon Nova 5 Plus phone"),
        ("Quillon Nova 5 phone", "Quillon Nova 5 phone case"),
        ("Bosch SMS46MI08E dishwasher", "Cutlery basket for Bosch SMS46MI08E dishwasher"),
        ("Varda Alder tunnel tent", "Varda Rowan tunnel tent"),
        ("Varda Thistle ridge tent", "Varda Wadden koepeltent"),
        ("Varda Thistle ridge tent", "Varda Wadden dome tent"),
        ("Varda Rowan boots size 42", "Varda Rowan boots size 43"),
        ({"title": "Alder tent", "brand": "Varda"}, {"title": "Duin rugzak", "brand": "Varda"}),
        ({"title": "Dome tent", "brand": "Varda"}, {"title": "Dome tent", "brand": "Quillon"}),
        ({"title": "Kettle", "gtin": EAN}, {"title": "Kettle", "gtin": OTHER_EAN}),
        ({"title": "Kettle", "gtin": "4006381333932"}, {"title": "Tent", "gtin": "4006381333932"}),
        ({"title": "Soap", "gtin": EAN}, {"title": "Soap, 3 pack", "gtin": EAN}),
        ({"title": "Varda kettle", "mpn": "KT450"}, {"title": "Varda kettle", "mpn": "KT460"}),
        ({"title": "Shirt", "options": ("Red", "M")}, {"title": "Shirt", "options": ("Blue", "M")}),
        ({"title": "Varda Rowan shirt", "options": ("S",)}, "Varda Rowan shirt (XL)"),
        ("", ""),
    ],
)
def test_a_difference_that_rules_a_match_out(ours, theirs):
    assert not are_one(ours, theirs)


def test_a_match_says_why_and_how_sure():
    offers = [
        Offer("a", "Varda KT450X kettle, cream"),
        Offer("b", "Varda KT 450X kettle"),
        Offer("a", "Lamp", gtin=EAN),
        Offer("b", "Lampe", gtin=EAN),
        Offer("b", "Quillon tent"),
    ]
    by_title, _, by_gtin, _, alone = match_offers(offers)
    assert by_title.reason == 'the title at b shares "varda kt450x kettle", but lacks "cream"'
    assert 0.5 < by_title.confidence < by_gtin.confidence == 1
    assert by_gtin.reason == "the same GTIN as at b"
    assert alone == (4, None, "no other site has it")


def test_an_offer_that_fits_two_products_does_not_chain_them():
    titles = ["Quillon Nova 5 64GB", "Quillon Nova 5", "Quillon Nova 5 128GB"]
    small, _, large = products(list(map(Offer, "abc", titles)))
    assert small != large


def test_one_strong_link_does_not_join_two_groups():
    links = [(0, 1, 0.99), (2, 3, 0.99), (1, 2, 0.9)]
    assert Groups(range(4), links, lambda *_: False).settle() == [[0, 1], [2, 3]]


def test_the_user_has_the_last_word():
    offers = [Offer(site, "Varda KT450X kettle") for site in "abc"] + [Offer("d", "Tent 2 kg")]
    assert products(offers) == [0, 0, 0, 3]
    parted = products(offers, different=[[0, 1]])
    assert parted[0] != parted[1]
    joined = match_offers(offers, same=[[2, 3]])
    assert joined[2].product == joined[3].product
    assert joined[3][1:] == (1.0, "the settings say so")


def test_a_catalogue_is_matched_whatever_the_spacing_and_the_order():
    chance = random.Random(3)
    rows = [
        (n, Offer(site, f"Varda {gap.join(('KT', str(100 + n), 'X'))} kettle {extra}"))
        for n in range(60)
        for site, gap, extra in (
            ("a", "", "cream"),
            ("b", " ", "1.7 l"),
            ("c", "-", "free delivery"),
        )
        if chance.random() < 0.8
    ]
    chance.shuffle(rows)
    found = products([its for _, its in rows])
    pairs = {(n, product) for (n, _), product in zip(rows, found, strict=True)}
    assert len(pairs) == len(set(found)) == len({n for n, _ in rows})


WORDS = st.sampled_from(["Varda", "KT", "450", "KT450", "2 l", "for", "case", "+", "6x", "é", "·"])
TITLES = st.one_of(st.lists(WORDS, max_size=5).map(" ".join), st.text(max_size=12))


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.builds(Offer, st.sampled_from("abc"), TITLES), max_size=8))
def test_a_product_has_at_most_one_offer_of_a_site(offers):
    found = products(offers)
    assert len({(its.site, n) for its, n in zip(offers, found, strict=True)}) == len(offers)
