select
    site,
    url,
    kind,
    is_wrong,
    confidence,
    z
from {{ source('raw', 'gold_verdicts') }}
