select
    site,
    change_id,
    harvest_id,
    detected_at,
    summary,
    is_held_back,
    old_wrapper,
    new_wrapper,
    reason
from {{ ref('stg_wrapper_changes') }}
where is_redesign
