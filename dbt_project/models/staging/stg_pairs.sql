select
    site,
    url,
    position,
    section,
    label,
    label_source,
    field,
    value,
    value_number,
    value_unit,
    value_date,
    xpath,
    confidence
from {{ source('raw', 'pairs') }}
