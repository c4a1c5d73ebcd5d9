{{ config(materialized='all_sites') }}

with offers as (
    select
        *,
        -- Rounded, so that equal prices stay equal when they are converted.
        case
            when basis is not null and coalesce(availability, '') != 'OutOfStock'
                then round(price * rate, 6)
        end as worth
    from {{ source('raw', 'matched_offers') }}
    qualify count(distinct site) over (partition by product_id) > 1
),

lowest as (
    select
        product_id,
        basis,
        site,
        worth
    from offers
    where worth is not null
    qualify row_number() over (partition by product_id, basis order by worth, site) = 1
)

select
    offers.product_id,
    offers.site,
    offers.object_id,
    offers.variant_id,
    offers.title,
    offers.price,
    offers.currency,
    offers.availability,
    (lowest.worth / offers.rate)::decimal(18, 4) as lowest_price,
    lowest.site as lowest_site,
    case
        when offers.worth is not null
            then rank() over (
                partition by offers.product_id, offers.basis order by offers.worth nulls last
            )
    end as price_rank,
    round(100 * (round(offers.price * offers.rate, 6) / nullif(lowest.worth, 0) - 1), 1)
        as gap_percent,
    offers.confidence,
    offers.url
from offers
left join lowest on offers.product_id = lowest.product_id and offers.basis = lowest.basis
order by offers.product_id, price_rank, offers.site
