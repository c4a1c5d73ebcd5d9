with observations as (
    select * from {{ ref('stg_observations') }}
),

changed_objects as (
    select observations.*
    from observations
    where exists (
        select 1 from observations as changed
        where
            changed.is_change
            and changed.site = observations.site
            and changed.object_id = observations.object_id
    )
),

changes as (
    select
        site,
        object_id,
        field,
        lag(value) over (partition by site, object_id, field order by observed_at) as old_value,
        value as new_value,
        observed_at as changed_at
    from changed_objects
    where field != 'url'
    qualify is_change and old_value is distinct from new_value
),

addresses as (
    select * from {{ ref('stg_observations') }}
    where field = 'url'
),

joined as (
    select
        changes.site,
        changes.object_id,
        addresses.value as url,
        changes.field,
        changes.old_value,
        changes.new_value,
        changes.changed_at
    from changes
    asof join addresses
        on
            changes.site = addresses.site
            and changes.object_id = addresses.object_id
            and changes.changed_at >= addresses.observed_at
)

select * from joined
order by site, changed_at, object_id, field
