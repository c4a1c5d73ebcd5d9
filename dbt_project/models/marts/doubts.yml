version: 2

models:
  - name: doubts
    description: A sign that a site's current result is wrong, found without gold.
    columns:
      - name: kind
        description: A stable name for the sign, such as `no_objects` or `patchy_price`.
      - name: message
        description: The sign in plain words.
