select
    site,
    position,
    field,
    label,
    label_source,
    type,
    unit,
    coverage,
    confidence,
    coalesce(is_core, false) as is_core
from {{ source('raw', 'fields') }}
