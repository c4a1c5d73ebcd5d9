select
    site,
    template_id,
    page_count,
    page_share,
    is_object_template,
    confidence,
    reason
from {{ source('raw', 'templates') }}
