select
    site,
    selection_id,
    url
from {{ source('comparison', 'selected_pages') }}
