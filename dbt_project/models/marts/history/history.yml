version: 2

models:
  - name: price_history
    description: >
      An object's price while it held. A new row starts when the price, the regular price, the
      currency or the availability changes. An object that is gone or shows no price has none.
    columns:
      - name: url
        description: The object's last address during that time. Of several, the shortest.
      - name: valid_from
        description: The first fetch that showed this price.
      - name: valid_to
        description: When it was seen to have ended. NULL while it holds.

  - name: value_changes
    description: A change that the site made to one field of one object.
    columns:
      - name: field
        description: A column of the site's wide table.
      - name: old_value
        description: As text, with a list's items joined. NULL if the field had no value.
      - name: changed_at
        description: The first fetch that showed the new value.

  - name: object_events
    description: An object coming, going or changing its address.
    columns:
      - name: title
        description: The object's last known title.
      - name: event
        description: appeared, gone, returned or moved.
      - name: is_change
        description: >
          False in a site's first harvest, and when the page is as it was and only Winnow's
          reading of it changed.
