version: 2

models:
  - name: variants
    config: { meta: { needs_rows_in: variants } }
    description: >
      One buyable form of an object, such as a size. An object with several URLs has the variants
      of the one that is in the wide table.
    data_tests:
      - has_key:
          name: variants_key
          description: a variant's id is missing or repeated
          arguments:
            columns: [site, url, variant_id]
      - belongs_to:
          name: variants_belong_to_an_object
          description: a variant has no object
          arguments:
            to: ref('objects')
            columns: [site, url, source_url]
      - satisfies:
          name: variants_have_a_known_availability
          description: a variant has an unknown availability
          arguments:
            condition: availability in ('InStock', 'OutOfStock')
    columns:
      - name: position
        description: Page order, from 1.
      - name: variant_id
        description: Unique within its object.
      - name: options
        description: A map from each option's name to its value, such as Size to M.
      - name: availability
        description: InStock, OutOfStock or NULL.
