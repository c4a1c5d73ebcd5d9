with stored as (
    select * from {{ ref('stg_pages') }}
),

assigned as (
    select * from {{ ref('stg_page_templates') }}
),

remarks as (
    select
        site,
        url,
        min(message) filter (where is_failure) as failure,
        min(message) filter (where not is_failure) as refusal
    from {{ ref('stg_remarks') }}
    group by site, url
),

joined as (
    select
        stored.site,
        stored.url,
        stored.status,
        stored.fetched_at,
        assigned.template_id,
        coalesce(assigned.is_object_page and remarks.refusal is null, false) as is_object_page,
        coalesce(remarks.refusal, assigned.reason) as reason,
        assigned.encoding,
        coalesce(remarks.failure, assigned.flaw) as flaw,
        stored.content_type,
        stored.content_hash,
        stored.body_id
    from stored
    left join assigned on stored.site = assigned.site and stored.url = assigned.url
    left join remarks on stored.site = remarks.site and stored.url = remarks.url
)

select * from joined
