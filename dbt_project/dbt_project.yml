name: winnow
profile: winnow
require-dbt-version: [">=1.11.0", "<1.12.0"]

flags:
  send_anonymous_usage_stats: false
  use_colors: false

models:
  winnow:
    +meta: { dagster: { group: warehouse } }
    staging:
      +schema: staging
      +materialized: view
      comparison:
        # A view each would slow every harvest.
        +materialized: ephemeral
    marts:
      # Staging shows only the sites that changed, so a mart drops their rows and appends the new.
      +materialized: incremental
      +incremental_strategy: append
      +pre-hook: "{{ delete_changed_sites() }}"
