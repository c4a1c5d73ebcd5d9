{% set pages = ('right_objects', 'found_objects', 'gold_objects', 'page_worth') %}
{% set pairs = ('right_pairs', 'found_pairs', 'gold_pairs', 'page_worth') %}

with sampled as (
    select
        site,
        trial_id,
        sum(weight * right_pairs) as right_pairs,
        sum(weight * found_pairs) as found_pairs,
        sum(weight * gold_pairs) as gold_pairs,
        -- Refusals are only seen on the test pages, so their share stands for all chosen pages.
        1 - coalesce(avg(is_refused::int) filter (where is_chosen and is_gold_object), 0)
            as objects_kept,
        1 - coalesce(avg(is_refused::int) filter (where is_chosen and not is_gold_object), 0)
            as others_kept
    from {{ ref('method_page_counts') }}
    group by site, trial_id
),

totals as (
    select
        combinations.*,
        sampled.right_pairs,
        sampled.found_pairs,
        sampled.gold_pairs,
        chosen.gold_objects,
        chosen.page_worth,
        chosen.right_objects * sampled.objects_kept as right_objects,
        chosen.right_objects * sampled.objects_kept
        + (chosen.found_objects - chosen.right_objects) * sampled.others_kept as found_objects
    from {{ ref('int_combinations') }} as combinations
    inner join {{ ref('int_selection_counts') }} as chosen
        on combinations.site = chosen.site and combinations.selection_id = chosen.selection_id
    left join sampled
        on combinations.site = sampled.site and combinations.trial_id = sampled.trial_id
)

select
    site,
    clusterer,
    selector,
    extractor,
    variant,
    is_supervised,
    trained_on,
    {% for figure in ['precision', 'recall'] %}
        if(outcome = 'complete', {{ score(figure, *pages) }}, null) as page_{{ figure }},
    {% endfor %}
    {% for figure in ['precision', 'recall', 'f1'] %}
        if(outcome = 'complete', {{ score(figure, *pairs) }}, null) as pair_{{ figure }},
    {% endfor %}
    seconds,
    outcome,
    message,
    extractor_seconds,
    clusterer_variant,
    extractor_variant,
    trial_id
from totals
