select
    site,
    result_id,
    position,
    label,
    value
from {{ source('comparison', 'result_pairs') }}
