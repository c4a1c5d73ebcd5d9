"""The weights that extraction adds up, and the scores at which it decides.

They were set by hand with the corpus in view. `benchmarks/weights.py` shows what each one decides.
A threshold that serves one step alone is a named constant in that step's module.
"""

from __future__ import annotations

from dataclasses import dataclass

# Pages further apart than this (weighted Jaccard distance) are different templates.
TEMPLATE_DISTANCE = 0.35
# With fewer pages than this nothing can be said to recur, so each is judged on its own.
SIBLING_PAGES = 3
# What a slot gains by holding the winning candidate on every page that has it.
SLOT_VOTE = 3.0

# The evidence at which a template is taken to show objects.
OBJECT_FLOOR = 3.0
# What each signal adds to that evidence when it holds on every page.
TEMPLATE_SIGNALS = {
    "typed": 2.0,
    "priced": 2.0,
    "offered": 1.0,
    "facts": 2.0,
    "own_phone": 1.5,
    "carded": 0.5,
    "priced_cards": 2.0,
    "listed": 1.0,
    "address": 1.0,
    "picked": 2.5,
    "bulk": 1.0,
    "article": -3.0,
    "prose": -2.0,
    "cards": -3.0,
    "lists": -1.0,
    "one_name": -2.0,
}
# What it counts toward being of one kind that two templates have this in common.
TEMPLATE_KINSHIP = {
    "type": 1.5,
    "label": 2.0,
    "price": 1.5,
    "card": 1.0,
    "twin": 1.0,
    "title": 0.5,
    "address": 0.5,
}

# The score at which an amount is plainly a price, not a figure in a sentence or a table.
PLAIN_PRICE = 2.5
# A printed amount must score this much to overrule a different price in the markup.
OVERRULING_PRICE = 3.8


@dataclass
class Vote:
    """The best candidate wins if it reaches `floor`. A slot that never varies gains `constant`."""

    floor: float
    constant: float


@dataclass
class TitleWeights(Vote):
    # The text, against the `<title>` and the markup's name.
    site_name: float = -4.0
    within_page_title: float = 3.0
    whole_part_of_page_title: float = 0.5
    words_of_page_title: float = 2.5
    name_in_markup: float = 1.0
    # Its element.
    h1: float = 3.0
    h2: float = 1.2
    h3: float = 0.6
    lesser_heading: float = 0.4
    inside_heading: float = -0.2
    # Outweighs `inside_heading`, so a name with a title's class beats the heading round it.
    styled_heading: float = 0.3
    no_heading: float = -0.2
    first_text_only: float = -0.3
    hidden: float = -1.5
    in_navigation: float = -1.0
    links_elsewhere: float = -2.0
    title_style: float = 0.6
    # Its slot, if that sets the template's own words round the name: "Buy …", "About …".
    framed: float = -5.0


@dataclass
class PriceWeights(Vote):
    # Its classes and looks.
    price_style: float = 2.0
    former_style: float = -1.2
    other_style: float = -1.5
    struck: float = -5.0
    bold: float = 0.5
    in_control: float = -2.0
    in_link: float = -1.0
    # The words around it.
    price_label: float = 1.5
    current: float = 0.7
    former_label: float = -2.0
    other_label: float = -3.0
    other_after: float = -1.0
    per_unit: float = -1.0
    few_words_around: float = 1.0
    alone_on_line: float = 0.8
    long_line: float = -1.5
    no_currency: float = -1.0
    # Its place. `distance` counts for each doubling of the distance from the title.
    distance: float = -0.6
    hidden: float = -2.0
    in_card: float = -5.0
    in_aside: float = -4.0
    in_record: float = 1.5
    # The page's markup and its other amounts.
    in_markup: float = 3.0
    one_of_a_list: float = -1.5
    first: float = 1.0
    only: float = 0.5
    beside_payable: float = -1.5
    for_members: float = -6.0


@dataclass
class DescriptionWeights(Vote):
    """The score starts as the logarithm of the prose's length."""

    in_markup: float = 2.0
    description_style: float = 1.0
    hidden: float = -1.0
    little_prose: float = -2.0


@dataclass
class ImageWeights(Vote):
    in_markup: float = 2.0
    title_in_alt: float = 1.5
    by_title: float = 1.5
    distance: float = -0.5


@dataclass
class ListWeights:
    # The quality of a list's records. Each counts by the share of records that have it.
    column: float = 1.0
    price: float = 3.0
    picture: float = 1.5
    own_link: float = 1.5
    table: float = 2.0
    heading: float = 0.5
    name: float = 1.5
    only_links: float = -1.5
    checkbox: float = -3.0
    # The score is the quality squared, times the records and their texts to these powers.
    count_power: float = 0.5
    size_power: float = 0.1
    # The share of the score that is left in a menu or the like, and if every page has the list.
    in_aside: float = 0.2
    on_every_page: float = 0.1
    # Blocks inside records are the real records if their traits fall short by no more than this.
    nested_margin: float = 1.0
    # A list below either of these is not taken.
    quality_floor: float = 4.0
    score_floor: float = 40.0


@dataclass
class RecordTitleWeights:
    heading: float = 2.0
    main_link: float = 1.5
    title_style: float = 1.5
    title_column: float = 2.5
    in_attributes: float = 1.5
    in_address: float = 2.0
    letters: float = 1.5
    no_word: float = -4.0
    prose: float = -2.5
    amount: float = -3.0
    other_style: float = -1.5
    hidden: float = -2.0
    later_line: float = -1.0
    beyond_link: float = -1.0
    position: float = -0.3
    # A slot's votes: for its mean score, for standing in every record, and for never repeating.
    slot_vote: float = 3.0
    slot_score: float = 1.0
    slot_coverage: float = 4.0
    slot_variety: float = 7.0


LIST = ListWeights()
RECORD_TITLE = RecordTitleWeights()


@dataclass
class OwnObjectWeights:
    """A thing in a page's scripts may be the page's own object if it reaches `floor`."""

    floor: float = 1.5
    # Its name.
    heading: float = 3.0
    page_title: float = 2.0
    most_of_title: float = 1.5
    # Its slug, link or id, against the page's address.
    address: float = 3.0
    short_id: float = 1.0
    other_address: float = -1.0
    # For each key such as `price` or `sku`, among those that reach the floor.
    offer_key: float = 0.75
    # Breaks a tie in favour of the fuller copy.
    any_key: float = 0.01


@dataclass(frozen=True)
class ExampleWeights:
    """Of the rules that give a user's example, the one with the highest sum is learned."""

    # What the rule goes by.
    test_id: float = 3.0
    label: float = 2.8
    named_class: float = 2.5
    data: float = 1.5
    other_class: float = 1.2
    position: float = 0.0
    # For each step down from there, for counting siblings, and for cutting a text.
    step: float = -0.2
    counted: float = -1.2
    cut: float = -1.5
    attribute: float = -0.6
    # What it gives on other objects.
    coverage: float = 4.0
    varies: float = 3.0
    alike: float = 2.0
    several: float = -2.5
    repeated: float = -0.5
    first: float = 0.5
    # The rule has the field's name in it.
    namesake: float = 1.5


@dataclass(frozen=True)
class SelectorWeights:
    """Beside `ExampleWeights`, these order the selectors that `winnow explain` tries."""

    # What the selector goes by. A JSON path is of no use in lxml, so it comes late.
    own_label: float = 4.5
    heading: float = 3.1
    other_label: float = 1.8
    telling_tag: float = 1.5
    numbered: float = 1.5
    data: float = 0.3
    other_value: float = -3.0
    # For a sibling's name, a longer spelling, and another place than the wrapper read.
    beside: float = -1.0
    longer: float = -0.05
    elsewhere: float = -0.8
    # For taking a part of a text.
    substring: float = -0.7
    regex: float = -1.5
    # How far below a selector that is mostly right others are still tried.
    outclassed: float = -3.0


EXAMPLE = ExampleWeights()
SELECTOR = SelectorWeights()
OWN_OBJECT = OwnObjectWeights()
TITLE = TitleWeights(floor=1.5, constant=-8.0)
PRICE = PriceWeights(floor=1.0, constant=-2.5)
DESCRIPTION = DescriptionWeights(floor=1.5, constant=-9.0)
IMAGE = ImageWeights(floor=1.0, constant=-9.0)


class Confidence:
    """What is reported for values that are not voted on. It also ranks overlapping pairs."""

    MARKUP = 0.8
    BREADCRUMB = 0.8
    # At most: it falls with the slot's coverage.
    UNLABELLED_SLOT = 0.7
    # A known label in a new slot, a constant beside proven pairs, or a value with one witness.
    LIKELY = 0.6
    # Set as a pair, with no other page to confirm it.
    PLAUSIBLE = 0.5
    WEAK = 0.4
    # A voted value reports its score as a share of `SURE_SCORE`, within these bounds.
    SURE_SCORE = 8.0
    LOWEST = 0.3
    HIGHEST = 0.99


@dataclass(frozen=True)
class MatchingWeights:
    """A pair's score is `base` plus each piece of evidence times its weight. From 0 it is a match.

    A share is how much of one title's weight the other offer has too. A pair is behind by how much
    less alike it is than the best pair that its two offers have.
    """

    base: float = -1.4
    lesser_share: float = 2.6
    greater_share: float = 1.3
    both_differ: float = -6.0
    price_gap: float = -1.0
    both_lack_a_code: float = -0.5
    shared_code: float = 0.1
    behind_in_site: float = -10.0
    behind_anywhere: float = -1.2
    lacking_suffix: float = 0.5
    share_beside_a_code: float = 0.15
    # How often another offer of the product is expected to have such a word too.
    steady_word: float = 0.45
    steady_measure: float = 0.4
    steady_code: float = 0.75
    steady_edition: float = 0.9


MATCHING = MatchingWeights()
