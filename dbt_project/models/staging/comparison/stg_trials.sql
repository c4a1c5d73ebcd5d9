select
    site,
    trial_id,
    selection_id,
    extractor,
    variant,
    trained_on,
    seconds,
    outcome,
    message
from {{ source('comparison', 'trials') }}
