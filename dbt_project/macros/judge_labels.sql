{#
    A row per `keys` and label, with whether the found values equal the gold's, as a set or joined
    in order. `compared` has the keys, position, is_gold, label and value.
#}
{% macro judge_labels(compared, keys) -%}
    select
        *,
        coalesce(
            list_sort(list_distinct(found_values)) = list_sort(list_distinct(gold_values))
            or array_to_string(found_values, '') = array_to_string(gold_values, ''),
            false
        ) as is_right
    from (
        select
            {{ keys | join(', ') }},
            label,
            list(value order by position) filter (where not is_gold) as found_values,
            list(value order by position) filter (where is_gold) as gold_values
        from {{ compared }}
        where label != '' and value != ''
        group by {{ keys | join(', ') }}, label
    )
{%- endmacro %}
