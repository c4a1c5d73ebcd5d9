select
    site,
    position,
    field,
    label,
    label_source,
    type,
    unit,
    coverage,
    confidence
from {{ source('raw', 'fields') }}
