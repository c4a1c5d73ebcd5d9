with gold as (
    select * from {{ ref('stg_gold') }}
),

extracted as (
    select * from {{ ref('stg_pairs') }}
),

gold_pages as (
    select distinct
        site,
        url
    from gold
),

both_sides as (
    select
        site,
        url,
        position,
        label,
        value,
        true as is_gold
    from gold
    union all
    select
        extracted.site,
        extracted.url,
        extracted.position,
        extracted.label,
        extracted.value,
        false as is_gold
    from extracted
    inner join gold_pages on extracted.site = gold_pages.site and extracted.url = gold_pages.url
    where extracted.label_source = 'page'
),

compared as (
    select
        site,
        url,
        position,
        is_gold,
        'exact' as comparison,
        label,
        value
    from both_sides
    union all
    select
        site,
        url,
        position,
        is_gold,
        'letters' as comparison,
        {{ letters_and_digits('label') }} as label,
        {{ letters_and_digits('value') }} as value
    from both_sides
),

labels as (
    select
        site,
        url,
        comparison,
        label,
        list(value order by position) filter (where not is_gold) as found_values,
        list(value order by position) filter (where is_gold) as gold_values
    from compared
    where label != '' and value != ''
    group by site, url, comparison, label
),

judged as (
    select
        *,
        coalesce(
            list_sort(list_distinct(found_values)) = list_sort(list_distinct(gold_values))
            or array_to_string(found_values, '') = array_to_string(gold_values, ''),
            false
        ) as is_right
    from labels
)

select * from judged
