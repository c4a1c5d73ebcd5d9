{% macro delete_changed_sites() %}
    {% set changed_sites = source('raw', 'changed_sites') %}
    {% if is_incremental() %}
        delete from {{ this }} where site in (select site from {{ changed_sites }})
    {% endif %}
{% endmacro %}
