version: 2

models:
  - name: fetches
    description: One request, archive record or file of a harvest, of failed ones too.
    data_tests:
      - belongs_to:
          name: fetches_belong_to_a_harvest
          arguments:
            to: ref('harvests')
            columns: [site, harvest_id]
    columns:
      - name: status
        description: The HTTP status, if there was an answer.
      - name: error
        description: Why it gave no usable answer.
      - name: redirects_to
        description: Where a redirect led.
      - name: page_url
        description: The page that it gave, if any.
