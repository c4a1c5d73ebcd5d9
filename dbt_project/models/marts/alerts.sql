{{ config(materialized='table') }}

-- A delivery changes an alert while its site stays as it was, so this is built whole each time.
select
    site,
    alert_id,
    harvest_id,
    url,
    object_id,
    kind,
    message,
    price,
    currency,
    raised_at,
    delivered_at
from {{ source('raw', 'alerts') }}
order by site, alert_id
