version: 2

models:
  - name: images
    config: { meta: { needs_rows_in: images } }
    description: >
      One of an object's own pictures. An object with several URLs has the pictures of the one
      that is in the wide table.
    data_tests:
      - has_key:
          name: images_key
          description: an image's position is missing or repeated
          arguments:
            columns: [site, url, position]
      - belongs_to:
          name: images_belong_to_an_object
          description: an image has no object
          arguments:
            to: ref('objects')
            columns: [site, url, source_url]
    columns:
      - name: url
        description: The object's address.
      - name: position
        description: The main picture is 1.
      - name: image_url
        description: The picture's absolute address. It is not fetched.
