select
    site,
    url,
    object_id,
    title,
    price,
    regular_price,
    price_unit,
    currency,
    availability,
    sku,
    gtin,
    brand
from {{ source('raw', 'objects') }}
