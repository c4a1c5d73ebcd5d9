select
    site,
    url,
    template_id,
    is_object_page,
    reason,
    encoding,
    flaw
from {{ source('raw', 'page_templates') }}
