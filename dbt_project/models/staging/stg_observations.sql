select
    site,
    url,
    object_id,
    observed_at
from {{ source('raw', 'observations') }}
