version: 2

models:
  - name: pages
    description: A URL's last good state.
    data_tests:
      - has_key:
          name: pages_key
          arguments:
            columns: [site, url]
    columns:
      - name: is_object_page
        description: Whether it shows one object.
      - name: reason
        description: Why it was or was not taken for an object page.
      - name: encoding
        description: What its bytes were decoded as.
      - name: flaw
        description: What kept it from being read or extracted whole.
      - name: content_hash
        description: Equal for pages with the same bytes and content type.
      - name: body_id
        description: Where its body is stored.
