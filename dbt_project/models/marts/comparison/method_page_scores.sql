{% set pairs = ('pages.right_pairs', 'pages.found_pairs', 'pages.gold_pairs') %}

select
    combinations.site,
    combinations.clusterer,
    combinations.selector,
    combinations.extractor,
    combinations.variant,
    combinations.is_supervised,
    combinations.trained_on,
    pages.url,
    {{ score('precision', *pairs) }} as pair_precision,
    {{ score('recall', *pairs) }} as pair_recall
from {{ ref('int_combinations') }} as combinations
inner join {{ ref('method_page_counts') }} as pages
    on combinations.site = pages.site and combinations.trial_id = pages.trial_id
where pages.is_gold_object
