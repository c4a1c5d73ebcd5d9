select
    site,
    url,
    message
from {{ source('raw', 'failures') }}
