-- depends_on: {{ ref('pairs') }}
{{ config(post_hook="{{ build_wide_tables(
    source('raw', 'changed_sites'), ref('objects'), ref('pairs'), ref('fields')
) }}") }}

with sites as (
    select site from {{ source('raw', 'changed_sites') }}
    where has_data
),

object_counts as (
    select
        site,
        count(distinct object_id) as row_count
    from {{ ref('objects') }}
    where site in (select sites.site from sites)
    group by site
),

field_counts as (
    select
        site,
        count(*) as field_count
    from {{ ref('fields') }}
    where not is_core
    group by site
),

joined as (
    select
        sites.site,
        coalesce(object_counts.row_count, 0) as row_count,
        coalesce(field_counts.field_count, 0) as field_count
    from sites
    left join object_counts on sites.site = object_counts.site
    left join field_counts on sites.site = field_counts.site
)

select * from joined
