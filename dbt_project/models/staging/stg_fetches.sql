select
    site,
    harvest_id,
    url,
    status,
    error,
    redirects_to,
    fetched_at,
    page_url
from {{ source('raw', 'fetches') }}
