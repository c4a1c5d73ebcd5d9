{{ config(materialized='all_sites') }}

{% for metric in ['pair_precision', 'pair_recall'] %}
    select
        site,
        clusterer,
        selector,
        extractor,
        variant,
        is_supervised,
        trained_on,
        '{{ metric }}' as metric,
        min({{ metric }}) as min,
        quantile_cont({{ metric }}, 0.25) as q1,
        median({{ metric }}) as median,
        quantile_cont({{ metric }}, 0.75) as q3,
        max({{ metric }}) as max,
        avg({{ metric }}) as mean,
        count(*) as page_count
    from {{ ref('method_page_scores') }}
    group by all
    {% if not loop.last %}union all{% endif %}
{% endfor %}
