"""What the shop sells. Nothing here knows how it is shown."""

from __future__ import annotations

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

DEFAULT_SEED = 7
PRODUCTS_PER_CATEGORY = 18


@dataclass(frozen=True, slots=True)
class Category:
    """`options` gives the values that each specification of its products can have."""

    name: str
    tagline: str
    kinds: Sequence[str]
    price_range: tuple[int, int]
    options: Mapping[str, Sequence[str]]


@dataclass(frozen=True, slots=True)
class Product:
    """`regular_price` is set while the product is on sale."""

    sku: str
    title: str
    category: str
    description: str
    price: Decimal
    regular_price: Decimal | None
    is_in_stock: bool
    specifications: Mapping[str, str]


def _amounts(start: int, stop: int, step: int, unit: str) -> list[str]:
    return [f"{amount} {unit}" for amount in range(start, stop + 1, step)]


CATEGORIES = (
    Category(
        "Tents",
        "A dry night, wherever the day ends.",
        ("Dome Tent", "Tunnel Tent", "Ridge Tent"),
        (140, 620),
        {
            "Sleeps": _amounts(2, 6, 1, "people"),
            "Weight": _amounts(1150, 4200, 10, "g"),
            "Flysheet": ("Ripstop nylon", "Polyester", "Polycotton"),
            "Water column": _amounts(2000, 6000, 500, "mm"),
        },
    ),
    Category(
        "Backpacks",
        "Room for what matters, and no more.",
        ("Daypack", "Trekking Pack", "Roll-top Pack"),
        (45, 260),
        {
            "Volume": _amounts(18, 70, 2, "l"),
            "Weight": _amounts(480, 2100, 10, "g"),
            "Fabric": ("Waxed canvas", "Recycled nylon", "Sailcloth"),
            "Back length": _amounts(42, 56, 2, "cm"),
        },
    ),
    Category(
        "Stoves",
        "Hot coffee before the sun is up.",
        ("Pocket Stove", "Camp Burner", "Cook Set"),
        (25, 170),
        {
            "Fuel": ("Gas", "Spirit", "Wood", "Multi-fuel"),
            "Output": _amounts(1200, 3400, 100, "W"),
            "Weight": _amounts(70, 890, 5, "g"),
            "Boil time": _amounts(3, 8, 1, "min"),
        },
    ),
    Category(
        "Lanterns",
        "One more chapter after dark.",
        ("Storm Lantern", "Hanging Lamp", "Trail Light"),
        (15, 110),
        {
            "Brightness": _amounts(150, 1200, 50, "lm"),
            "Run time": _amounts(8, 120, 4, "h"),
            "Weight": _amounts(60, 640, 5, "g"),
            "Charging": ("USB-C", "Solar panel", "Hand crank"),
        },
    ),
)

_MODELS = (
    "Alder Bracken Cairn Curlew Dunlin Ember Fell Gorse Harrier Heather Juniper Kestrel "
    "Larch Merlin Ouzel Plover Rowan Scree Sorrel Tarn Teal Thistle Willow Wren"
)
_BRANDS = ("Northwold", "Pell & Marrow", "Quillon", "Tussock Works", "Varda")
_COLOURS = ("Moss green", "Slate blue", "Rust", "Ochre", "Charcoal", "Sand")
_USES = ("wet weekends", "long summer trails", "the first frost", "island hopping", "slow mornings")
_VIRTUES = (
    "It packs down small and is ready in moments.",
    "Every part can be mended or replaced in our workshop.",
    "We took it through a whole winter before we agreed to sell it.",
    "It is simple enough to use with cold hands.",
    "There is nothing on it that you will not need.",
)


def make_catalogue(seed: int = DEFAULT_SEED) -> list[Product]:
    """The same seed gives the same products."""
    chance = random.Random(seed)
    return [
        _product(chance, category, model, number)
        for category in CATEGORIES
        for number, model in enumerate(chance.sample(_MODELS.split(), PRODUCTS_PER_CATEGORY))
    ]


def with_price_cuts(catalogue: Sequence[Product]) -> list[Product]:
    """The same products, with every sixth about a fifth cheaper."""
    return [
        replace(product, price=int(product.price * 4 / 5) + Decimal("0.50"))
        if place % 6 == 0
        else product
        for place, product in enumerate(catalogue)
    ]


def _product(chance: random.Random, category: Category, model: str, number: int) -> Product:
    title = f"{model} {chance.choice(category.kinds)}"
    full_price = chance.randint(*category.price_range) + Decimal("0.95")
    sale_price = int(full_price * chance.randint(65, 85) / 100) + Decimal("0.50")
    is_on_sale = chance.random() < 0.25
    specifications = {"Brand": chance.choice(_BRANDS), "Colour": chance.choice(_COLOURS)}
    specifications |= {label: chance.choice(values) for label, values in category.options.items()}
    if chance.random() < 0.6:
        specifications["Warranty"] = f"{chance.choice((2, 3, 5, 10))} years"
    virtues = " ".join(chance.sample(_VIRTUES, 2))
    return Product(
        sku=f"{category.name[:2].upper()}-{1000 + 50 * number + chance.randrange(50)}",
        title=title,
        category=category.name,
        description=f"The {title} was made for {chance.choice(_USES)}. {virtues}",
        price=sale_price if is_on_sale else full_price,
        regular_price=full_price if is_on_sale else None,
        is_in_stock=chance.random() < 0.85,
        specifications=specifications,
    )
