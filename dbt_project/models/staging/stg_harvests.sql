select
    site,
    harvest_id,
    started_at,
    finished_at,
    outcome,
    message
from {{ source('raw', 'harvests') }}
