{{ config(materialized='ephemeral') }}

select
    site,
    change_id,
    harvest_id,
    detected_at,
    is_redesign,
    is_held_back,
    summary,
    old_wrapper,
    new_wrapper
from {{ source('raw', 'wrapper_changes') }}
