version: 2

models:
  - name: alerts
    description: One thing worth telling, such as a watched price that fell or a harvest that failed.
    columns:
      - name: alert_id
        description: Counts up from 1 for each site.
      - name: url
        description: The object's page. NULL if the alert is about the whole site.
      - name: kind
        description: >
          price_below, price_drop, undercut, back_in_stock, currency_changed, redesign,
          held_back or harvest_failed.
      - name: delivered_at
        description: When it had reached every notify URL. NULL until then, or if there is none.
      - name: variant_id
        description: The variant that it is about. NULL if that is the whole object, or several variants.
