version: 2

models:
  - name: matches
    description: >
      An object, or one of its variants, and the product that it is of. It is empty until two sites
      have prices.
    columns:
      - name: product_id
        description: Shared by the offers of one product, and the same from harvest to harvest.
      - name: confidence
        description: From 0 to 1. NULL if no other site has the product.
      - name: reason
        description: Why it is of that product, in words.

  - name: price_comparison
    description: One site's offer of a product that several sites have.
    columns:
      - name: lowest_price
        description: Of the offers that can be compared with this one, in this one's currency.
      - name: price_rank
        description: 1 for the cheapest. NULL if it is sold out, or has no price or no currency.
      - name: gap_percent
        description: How much dearer it is than the lowest.
