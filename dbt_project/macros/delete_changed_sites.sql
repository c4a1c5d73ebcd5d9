{# Not through `source`, which would draw a line from the source to every mart in the lineage. #}
{% macro delete_changed_sites() %}
    {% if is_incremental() %}
        delete from {{ this }} where site in (select site from raw.changed_sites)
    {% endif %}
{% endmacro %}
