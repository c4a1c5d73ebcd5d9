select
    site,
    url,
    status,
    fetched_at,
    content_type,
    content_hash,
    body_id
from {{ source('raw', 'pages') }}
