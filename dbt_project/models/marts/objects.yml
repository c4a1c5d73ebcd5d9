version: 2

models:
  - name: objects
    description: A page that now shows one object.
    data_tests:
      - has_key:
          name: objects_key
          arguments:
            columns: [site, url]
      - belongs_to:
          name: objects_belong_to_a_page
          arguments:
            to: ref('pages')
            columns: [site, url]
      - satisfies:
          name: objects_have_an_id_and_a_known_availability
          arguments:
            condition: object_id is not null and availability in ('InStock', 'OutOfStock')
    columns:
      - name: object_id
        description: Shared by URLs that show the same object.
      - name: price
        description: The current price. A range gives its lower end.
      - name: regular_price
        description: The price before a discount.
      - name: price_unit
        description: Such as "per month".
      - name: availability
        description: InStock, OutOfStock or NULL.
      - name: first_seen_at
        description: The first fetch that showed the object.
      - name: last_seen_at
        description: The last fetch that showed it.
