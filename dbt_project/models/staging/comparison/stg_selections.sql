select
    site,
    selection_id,
    clusterer,
    variant,
    selector,
    cluster_count,
    chosen_cluster_count,
    seconds,
    outcome,
    message
from {{ source('comparison', 'selections') }}
