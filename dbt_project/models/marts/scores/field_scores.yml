version: 2

models:
  - name: field_matches
    config: { meta: { needs_rows_in: gold_fields } }
    description: A filled cell of a gold sheet, beside what was extracted.
    columns:
      - name: source
        description: >
          What the gold's column is compared with: `objects`, `answers` or `pairs`. NULL if the
          site has no such field.
      - name: gold_value
        description: NULL if the gold says that the object has none.

  - name: field_scores
    description: A column of a site's gold sheet.
    data_tests:
      - has_key:
          name: field_scores_key
          arguments:
            columns: [site, field]
    columns:
      - name: checked_values
        description: The filled cells, also those which say that there is no value.
