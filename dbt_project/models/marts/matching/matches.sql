{{ config(materialized='all_sites') }}

select
    site,
    object_id,
    variant_id,
    product_id,
    confidence,
    reason,
    title,
    url
from {{ source('raw', 'matched_offers') }}
order by product_id, site
