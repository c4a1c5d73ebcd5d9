version: 2

models:
  - name: pairs
    description: One value of one label on one page.
    data_tests:
      - has_key:
          name: pairs_key
          arguments:
            columns: [site, url, position]
      - belongs_to:
          name: pairs_belong_to_an_object
          arguments:
            to: ref('objects')
            columns: [site, url]
      - satisfies:
          name: pairs_have_a_known_label_source
          arguments:
            condition: label_source in ('page', 'markup', 'inferred')
    columns:
      - name: position
        description: Page order.
      - name: label
        description: As printed, less its colon.
      - name: label_source
        description: Printed on the page, embedded as markup, or inferred for an unlabelled slot.
      - name: field
        description: Its column in the site's wide table, if it has one.
      - name: value
        description: The text as shown.
      - name: xpath
        description: Where on the page it came from.
