import pytest

from extractors.document import parse
from extractors.document.markup import entities
from extractors.page import Page

STOOL = '{"@type": "Product", "name": "Oak stool"}'


def things(source):
    return entities(parse(Page("https://a.example/", source.encode())))


def names(*blocks):
    scripts = (f'<script type="application/ld+json">{block}</script>' for block in blocks)
    return [entity.text("name") for entity in things("".join(scripts))]


@pytest.mark.parametrize(
    "block",
    [
        f"{STOOL};",
        f"{STOOL},",
        f"[{STOOL},]",
        STOOL.replace("}", ",}"),
        STOOL.replace("Oak ", "Oak\n\t"),
        STOOL.replace("Oak ", "Oak \x02"),
        f"//<![CDATA[\n{STOOL}\n//]]>",
        f"/*<![CDATA[*/{STOOL}/*]]>*/",
        f"<!--{STOOL}-->",
        STOOL.replace('"', "&quot;"),
        STOOL.replace('"', "'"),
        STOOL.replace("Product", "https://schema.org/Product"),
        f'{{"@graph": [{STOOL}]}}',
        f'{{"mainEntity": {STOOL}}}',
        STOOL.replace("}", ', "isRelatedTo": {"@type": "Product", "name": "Lamp"}}'),
    ],
)
def test_block_is_read_leniently(block):
    assert names(block) == ["Oak stool"]


@pytest.mark.parametrize("bad", ["", "{{{", "null", "[" * 5000, '{"@type": 3, "a'], ids=len)
def test_bad_block_loses_nothing_else(bad):
    assert names(bad, STOOL)[-1] == "Oak stool"


def test_microdata_keeps_nested_things_apart():
    (product,) = things(
        """<div itemscope itemtype="http://schema.org/Product">
        <p itemprop="brand" itemscope><span itemprop="name">Acme</span></p>
        <h1 itemprop="name">Oak stool</h1><p itemprop="offers" itemscope itemtype="Offer">
        <meta itemprop="price" content="9.50"></p></div>"""
    )
    found = product.text("name"), product.text("brand"), product.text("offers", "price")
    assert found == ("Oak stool", "Acme", "9.50")
