{% set fields = ['url', 'price', 'regular_price', 'price_unit', 'currency', 'availability'] %}

-- NULL is a field that did not change at that moment, and '' one that lost its value.
with moments as (
    select
        site,
        object_id,
        {% for name in fields %}
            any_value(coalesce(value, '')) filter (where field = '{{ name }}') as {{ name }},
        {% endfor %}
        observed_at
    from {{ ref('stg_observations') }}
    where field in {{ fields }}
    group by site, object_id, observed_at
),

states as (
    select
        site,
        object_id,
        {% for name in fields %}
            nullif(last_value({{ name }} ignore nulls) over so_far, '') as {{ name }},
        {% endfor %}
        observed_at
    from moments
    window so_far as (partition by site, object_id order by observed_at)
),

compared as (
    select
        *,
        (url is null, price, regular_price, currency, availability) as offer,
        lag(offer) over in_time as offer_before,
        lead(observed_at) over in_time as ended_at
    from states
    window in_time as (partition by site, object_id order by observed_at)
),

numbered as (
    select
        *,
        count(*) filter (where offer is distinct from offer_before)
            over (partition by site, object_id order by observed_at) as period
    from compared
),

periods as (
    select
        site,
        object_id,
        arg_max(url, observed_at) as url,
        any_value(price)::decimal(18, 4) as price,
        any_value(regular_price)::decimal(18, 4) as regular_price,
        arg_max(price_unit, observed_at) as price_unit,
        any_value(currency) as currency,
        any_value(availability) as availability,
        min(observed_at) as valid_from,
        arg_max_null(ended_at, observed_at) as valid_to
    from numbered
    group by site, object_id, period
)

select * from periods
where url is not null and price is not null
order by site, object_id, valid_from
