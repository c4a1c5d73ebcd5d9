select
    site,
    object_id,
    field,
    value,
    observed_at,
    is_change
from {{ source('raw', 'observations') }}
-- A correction has the time of the row that it replaces.
qualify harvest_id = max(harvest_id) over (partition by site, object_id, field, observed_at)
