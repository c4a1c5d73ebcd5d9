version: 2

models:
  - name: wide_tables
    description: A site's table in the schema `sites`. Building this model builds those tables.
    columns:
      - name: row_count
        description: Distinct objects.
      - name: field_count
        description: Columns beyond those of `objects`.
