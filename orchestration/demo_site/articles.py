"""The shop's pages that are about no product: each title with its paragraphs."""

ARTICLES = {
    "About us": (
        "Fernway began with one sewing machine and a tent that leaked.",
        "The shop, its brands and its products are all made up. They are here so that Winnow has "
        "a site to harvest that belongs to nobody else.",
    ),
    "Delivery": (
        "Orders leave our workshop on the next working day, wrapped in paper.",
        "Most parcels arrive within three days. The islands take a little longer.",
        "We write to you when yours is on its way.",
    ),
    "Returns": (
        "Pitch it in the garden or carry it round the block. You have sixty days to decide.",
        "Send it back clean and dry, and we refund you within a week.",
    ),
    "Repairs": (
        "A torn seam is no reason to buy a new pack. We mend everything that we have ever sold.",
        "Tell us what happened, and we will say what it costs before we start.",
    ),
    "Contact": ("The workshop door is open on weekdays from nine to five. The kettle is on.",),
}
