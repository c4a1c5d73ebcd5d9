version: 2

models:
  - name: fields
    description: A column of a site's wide table.
    data_tests:
      - has_key:
          name: fields_key
          arguments:
            columns: [site, field]
    columns:
      - name: field
        description: The column's name.
      - name: type
        description: Text, number, date or list.
      - name: unit
        description: The unit of a number.
      - name: coverage
        description: The share of objects that have it, from 0 to 1.
      - name: confidence
        description: How well the evidence supports its values, from 0 to 1.
      - name: is_core
        description: Whether it is a column of `objects`, such as the title or price.
