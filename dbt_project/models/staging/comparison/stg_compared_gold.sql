select
    site,
    position,
    url,
    is_object,
    label,
    value
from {{ source('comparison', 'compared_gold') }}
