with gold as (
    select * from {{ ref('stg_compared_gold') }}
),

tried as (
    select * from {{ ref('stg_trial_pages') }}
),

gold_pages as (
    {{ list_gold_pages('gold') }}
),

results as (
    select distinct
        site,
        result_id,
        url
    from tried
),

compared as (
    select
        results.site,
        results.result_id,
        gold.position,
        true as is_gold,
        {{ letters_and_digits('gold.label') }} as label,
        {{ letters_and_digits('gold.value') }} as value
    from results
    inner join gold on results.site = gold.site and results.url = gold.url
    union all
    select
        site,
        result_id,
        position,
        false as is_gold,
        {{ letters_and_digits('label') }} as label,
        {{ letters_and_digits('value') }} as value
    from {{ ref('stg_result_pairs') }}
),

judged as (
    {{ judge_labels('compared', ['site', 'result_id']) }}
),

counted as (
    select
        site,
        result_id,
        count(*) filter (where is_right) as right_pairs,
        count(found_values) as found_pairs,
        count(gold_values) as gold_pairs
    from judged
    group by site, result_id
)

select
    tried.site,
    tried.trial_id,
    tried.url,
    tested.weight,
    gold_pages.is_gold_object,
    tried.is_chosen,
    tried.is_refused,
    coalesce(counted.right_pairs, 0) as right_pairs,
    coalesce(counted.found_pairs, 0) as found_pairs,
    coalesce(counted.gold_pairs, 0) as gold_pairs
from tried
inner join gold_pages on tried.site = gold_pages.site and tried.url = gold_pages.url
inner join {{ ref('stg_test_pages') }} as tested
    on tried.site = tested.site and tried.url = tested.url
left join counted on tried.site = counted.site and tried.result_id = counted.result_id
