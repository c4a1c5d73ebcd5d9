{{ config(materialized='ephemeral') }}

with gold_pages as (
    {{ list_gold_pages(ref('stg_compared_gold')) }}
),

counted as (
    select
        selections.*,
        count(selected.url) filter (where gold_pages.is_gold_object) as right_objects,
        count(selected.url) as found_objects,
        count(*) filter (where gold_pages.is_gold_object) as gold_objects,
        {{ page_worth() }} as page_worth
    from {{ ref('stg_selections') }} as selections
    inner join gold_pages on selections.site = gold_pages.site
    left join {{ ref('stg_selected_pages') }} as selected
        on
            selections.site = selected.site
            and selections.selection_id = selected.selection_id
            and gold_pages.url = selected.url
    group by all
)

select * from counted
