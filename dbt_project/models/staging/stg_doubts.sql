select
    site,
    position,
    kind,
    message
from {{ source('raw', 'doubts') }}
