{{ config(materialized='all_sites') }}

{% set pages = ('right_objects', 'found_objects', 'gold_objects', 'page_worth') %}
{% set pairs = ('right_pairs', 'found_pairs', 'gold_pairs', 'page_worth') %}
{% set exact_pairs = ('exact_right', 'exact_found', 'exact_gold', 'page_worth') %}
{% set all_pairs = ('right_pairs', 'all_found_pairs', 'gold_pairs', 'page_worth') %}
{% set values = ('right_values', 'found_values', 'gold_values', 'checked_values') %}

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
        sum(found_pairs + unscored_pairs) as all_found_pairs,
        sum(gold_pairs) as gold_pairs,
        sum(exact_right_pairs) as exact_right,
        sum(exact_found_pairs) as exact_found,
        sum(exact_gold_pairs) as exact_gold,
        {{ says_anything_of_pairs() }} as has_pairs
    from scored_pages
    group by site
),

field_totals as (
    select
        site as scored_site,
    {% for name in values %}
        sum({{ name }}) as {{ name }}{{ ',' if not loop.last }}
    {% endfor %}
    from {{ ref('field_scores') }}
    group by site
),

joined as (
    select
        totals.*,
        field_totals.*
    from totals
    left join field_totals on totals.site = field_totals.scored_site
),

scored as (
    select
        site,
        {{ score('precision', *pages) }} as page_precision,
        {{ score('recall', *pages) }} as page_recall,
        {{ score('f1', *pages) }} as page_f1,
        if(has_pairs, {{ score('precision', *pairs) }}, null) as pair_precision,
        if(has_pairs, {{ score('recall', *pairs) }}, null) as pair_recall,
        if(has_pairs, {{ score('f1', *pairs) }}, null) as pair_f1,
        if(has_pairs, {{ score('f1', *exact_pairs) }}, null) as exact_pair_f1,
        gold_pages,
        missing_gold_pages,
        if(has_pairs, {{ score('f1', *all_pairs) }}, null) as strict_pair_f1,
        {{ score('precision', *values) }} as field_precision,
        {{ score('recall', *values) }} as field_recall,
        {{ score('f1', *values) }} as field_f1
    from joined
)

select * from scored
order by site
