version: 2

models:
  - name: dataset_fields
    description: How one site fills one field of a dataset.
    columns:
      - name: source
        description: Where the value is on the site's pages. NULL if nothing fits.
      - name: coverage
        description: >
          The share of the site's objects that have a value. NULL if the site has published no
          harvest since the field was asked for.
      - name: reason
        description: Why that source was chosen, or why none was.

  - name: dataset_values
    config: { meta: { needs_rows_in: asked_fields } }
    description: The value of one asked field of one object. An object that lacks it has no row.
    columns:
      - name: url
        description: Of the object's URLs that have the value, the shortest.
      - name: value
        description: The value as text, whatever the field's type.
