{# Rows whose key is repeated or has a NULL. #}
{% test has_key(model, columns) %}
    select {{ columns | join(', ') }}
    from {{ model }}
    group by all
    having count(*) > 1 or {{ columns | join(' is null or ') }} is null
{% endtest %}

{# Rows with no row in `to` that has the same `columns`. #}
{% test belongs_to(model, to, columns) %}
    select {{ columns | join(', ') }}
    from {{ model }}
    anti join {{ to }} using ({{ columns | join(', ') }})
{% endtest %}

{# Rows for which `condition` is false. #}
{% test satisfies(model, condition) %}
    select * from {{ model }} where not ({{ condition }})
{% endtest %}
