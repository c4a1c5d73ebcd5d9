{% macro sql_literal(text) -%}
    '{{ text | replace("'", "''") }}'
{%- endmacro %}

{% macro sql_identifier(name) -%}
    "{{ name | replace('"', '""') }}"
{%- endmacro %}
