{{ config(materialized='table') }}

{% set pages = ('right_objects', 'found_objects', 'gold_objects', 'page_worth') %}
{% set pairs = ('right_pairs', 'found_pairs', 'gold_pairs', 'page_worth') %}
{% set exact_pairs = ('exact_right', 'exact_found', 'exact_gold', 'page_worth') %}

with scored_pages as (
    select * from {{ ref('page_scores') }}
),

totals as (
    select
        site,
        count(*) as gold_pages,
        count(*) filter (where not is_stored) as missing_gold_pages,
        count(*) filter (where is_gold_object and is_found_object) as right_objects,
        count(*) filter (where is_found_object) as found_objects,
        count(*) filter (where is_gold_object) as gold_objects,
        {{ page_worth() }} as page_worth,
        sum(right_pairs) as right_pairs,
        sum(found_pairs) as found_pairs,
        sum(gold_pairs) as gold_pairs,
        sum(exact_right_pairs) as exact_right,
        sum(exact_found_pairs) as exact_found,
        sum(exact_gold_pairs) as exact_gold
    from scored_pages
    group by site
),

scored as (
    select
        site,
        {{ score('precision', *pages) }} as page_precision,
        {{ score('recall', *pages) }} as page_recall,
        {{ score('f1', *pages) }} as page_f1,
        {{ score('precision', *pairs) }} as pair_precision,
        {{ score('recall', *pairs) }} as pair_recall,
        {{ score('f1', *pairs) }} as pair_f1,
        {{ score('f1', *exact_pairs) }} as exact_pair_f1,
        gold_pages,
        missing_gold_pages
    from totals
)

select * from scored
order by site
