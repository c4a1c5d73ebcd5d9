name: winnow
profile: winnow
require-dbt-version: [">=1.11.0", "<1.12.0"]

flags:
  send_anonymous_usage_stats: false
  use_colors: false

vars:
  pairs_per_slice: 200000
  rows_worth_a_checkpoint: 50000
  # Of an object's URLs, the first in this order stands for it: in the wide table, and, through
  # `warehouse/tables/rules.py`, in history and alerts.
  url_preference: [length(url), url]
  # Each of these groups comes whole from the first URL that has a value for the group's first column.
  filled_columns:
    - [price, regular_price, price_unit, currency]
    - [availability]
    - [title]
    - [sku]
    - [gtin]
    - [brand]
    - [image_url]

models:
  winnow:
    +meta: { dagster: { group: warehouse } }
    staging:
      +schema: staging
      +materialized: plain_view
      comparison:
        # A view each would slow every harvest.
        +materialized: ephemeral
      datasets:
        +materialized: ephemeral
    marts:
      +materialized: per_site

data_tests:
  winnow:
    # The other sites' rows passed when they were added, and have not changed since.
    +where: site in (select site from raw.changed_sites)
