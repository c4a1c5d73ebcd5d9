select
    site,
    url,
    weight
from {{ source('comparison', 'test_pages') }}
