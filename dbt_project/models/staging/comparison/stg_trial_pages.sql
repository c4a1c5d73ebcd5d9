select
    site,
    trial_id,
    url,
    result_id,
    is_chosen,
    is_refused
from {{ source('comparison', 'trial_pages') }}
