with extracted as (
    select * from {{ ref('stg_objects') }}
),

observations as (
    select * from {{ ref('stg_observations') }}
),

sightings as (
    select
        site,
        object_id,
        min(observed_at) as first_seen_at,
        max(observed_at) as last_seen_at
    from observations
    group by site, object_id
),

joined as (
    select
        extracted.*,
        sightings.first_seen_at,
        sightings.last_seen_at
    from extracted
    left join sightings
        on extracted.site = sightings.site and extracted.object_id = sightings.object_id
)

select * from joined
order by site, url
