{{ config(materialized='all_sites') }}

-- One sample spans the sites, so this is built whole.
with counted as (
    select
        kind,
        confidence,
        z,
        count(*) as checked_pages,
        count(*) filter (where is_wrong) as wrong_pages
    from {{ ref('stg_gold_verdicts') }}
    group by all
),

rates as (
    select
        *,
        wrong_pages / checked_pages as p,
        z * z / checked_pages as pull
    from counted
),

margins as (
    select
        *,
        sqrt(pull * p * (1 - p)) as normal_margin,
        (p + pull / 2) / (1 + pull) as wilson_centre,
        sqrt(pull * p * (1 - p) + pull * pull / 4) / (1 + pull) as wilson_margin
    from rates
),

intervals as (
    select
        kind,
        checked_pages,
        wrong_pages,
        round(p, 4) as error_rate,
        confidence,
    {% for method, centre in [('normal', 'p'), ('wilson', 'wilson_centre')] %}
        round(greatest(0, {{ centre }} - {{ method }}_margin), 4) as {{ method }}_low,
        round(least(1, {{ centre }} + {{ method }}_margin), 4)
            as {{ method }}_high{{ ',' if not loop.last }}
    {% endfor %}
    from margins
)

select * from intervals
