{% set pages = ('right_objects', 'found_objects', 'gold_objects', 'page_worth') %}

select
    site,
    clusterer,
    variant,
    selector,
    cluster_count,
    chosen_cluster_count,
    {% for figure in ['precision', 'recall'] %}
        if(outcome = 'complete', {{ score(figure, *pages) }}, null) as page_{{ figure }},
    {% endfor %}
    seconds,
    outcome,
    message
from {{ ref('int_selection_counts') }}
