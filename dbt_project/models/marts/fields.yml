version: 2

models:
  - name: fields
    description: A column of a site's wide table.
    data_tests:
      - has_key:
          name: fields_key
          description: a field name is missing or repeated
          arguments:
            columns: [site, lower(field)] # column names ignore case
      - satisfies:
          name: fields_have_a_known_type_and_a_free_name
          description: a field has an unknown type or a reserved name
          arguments:
            # A site that was stored with a field `source_url` or `image_url` keeps it.
            condition: >
              coalesce(type, '') in ('text', 'number', 'date', 'list')
              and (is_core or lower(field) not in (
                select column_name from (describe raw.objects)
                where column_name not in ('source_url', 'image_url')
                union all values (''), ('first_seen_at'), ('last_seen_at')
              ))
    columns:
      - name: field
        description: The column's name.
      - name: type
        description: Text, number, date or list.
      - name: unit
        description: The unit of a number.
      - name: coverage
        description: >
          The share of the objects that had it on the pages that the wrapper was learned from,
          from 0 to 1. For today's share, count the column in the wide table.
      - name: confidence
        description: How well the evidence supports its values, from 0 to 1.
      - name: is_core
        description: Whether it is a column of `objects`, such as the title or price.
