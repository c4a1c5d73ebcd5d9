{#
    The kinds of data test. Each selects the offending rows. They are plain Jinja, because
    `warehouse/tables/rules.py` also renders them, to check a site's output before it is accepted.
#}

{# Keys that are repeated or have a NULL. #}
{% macro test_has_key(model, columns) %}
    select {{ columns | join(', ') }}
    from {{ model }}
    group by all
    having count(*) > 1 or {{ columns | join(' is null or ') }} is null
{% endmacro %}

{# Rows whose `columns` match no row of their site in `to`, which may have other names for them. #}
{% macro test_belongs_to(model, to, columns, to_columns=none) %}
    select {{ columns | join(', ') }}
    from {{ model }}
    anti join (
        select {{ (to_columns or columns) | join(', ') }} from {{ to }}
        where site in (select site from {{ model }})
    ) as parent ({{ columns | join(', ') }})
        using ({{ columns | join(', ') }})
{% endmacro %}

{# Rows for which `condition` is false. NULL passes, as in a SQL check constraint. #}
{% macro test_satisfies(model, condition) %}
    select * from {{ model }} where not ({{ condition }})
{% endmacro %}
