version: 2

models:
  - name: harvests
    description: One run over a site, failed ones too.
    data_tests:
      - has_key:
          name: harvests_key
          arguments:
            columns: [site, harvest_id]
      - satisfies:
          name: harvests_have_a_known_outcome
          arguments:
            condition: outcome in ('complete', 'partial', 'failed')
    columns:
      - name: harvest_id
        description: Counts up from 1 for each site.
      - name: started_at
        description: In UTC, as all times are.
      - name: kind
        description: Full, refresh (known objects only) or stored (nothing was fetched).
      - name: is_held_back
        description: It failed because its result was clearly worse than the last good one.
      - name: outcome
        description: Complete, partial or failed. A failed harvest leaves the site's data as it was.
      - name: message
        description: Why it failed or is partial.
