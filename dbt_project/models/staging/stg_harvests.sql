select
    site,
    harvest_id,
    started_at,
    finished_at,
    kind,
    outcome,
    is_held_back,
    message
from {{ source('raw', 'harvests') }}
