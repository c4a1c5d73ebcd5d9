with stored as (
    select * from {{ ref('stg_pages') }}
),

assigned as (
    select * from {{ ref('stg_page_templates') }}
),

failures as (
    select
        site,
        url,
        min(message) as message
    from {{ ref('stg_failures') }}
    group by site, url
),

joined as (
    select
        stored.site,
        stored.url,
        stored.status,
        stored.fetched_at,
        assigned.template_id,
        coalesce(assigned.is_object_page, false) as is_object_page,
        assigned.reason,
        assigned.encoding,
        coalesce(failures.message, assigned.flaw) as flaw,
        stored.content_type,
        stored.content_hash,
        stored.body_id
    from stored
    left join assigned on stored.site = assigned.site and stored.url = assigned.url
    left join failures on stored.site = failures.site and stored.url = failures.url
)

select * from joined
