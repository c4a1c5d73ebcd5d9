select
    site,
    url,
    message,
    is_failure
from {{ source('raw', 'remarks') }}
