select
    site,
    position,
    url,
    is_object,
    label,
    value
from {{ source('raw', 'gold') }}
