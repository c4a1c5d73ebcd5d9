{{ config(materialized='plain_view') }}

-- With no database name, so that the view still works in a renamed or attached file.
with stored_pages as (
    select * from {{ ref('pages').include(database=false) }}
),

bodies as (
    {{ stored_bodies(source('raw', 'body_files')) }}
),

joined as (
    select
        bodies.site,
        stored_pages.url,
        bodies.html
    from bodies
    inner join stored_pages
        on bodies.site = stored_pages.site and bodies.body_id = stored_pages.body_id
)

select * from joined
