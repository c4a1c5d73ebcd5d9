{#
    An incremental table. Staging shows only the sites that changed, so their rows are dropped and
    the model's are appended. dbt's own `incremental` would write those rows twice.
    The sites are not read through `source`, which would join it to every mart in the lineage.
#}
{% materialization per_site, default %}
    {% set table = this.incorporate(type='table') %}
    {% set exists = load_cached_relation(table) %}
    {% if exists %}
        {# Only after a checkpoint can the new rows take the old ones' room in the file. #}
        {% call statement('drop_rows', auto_begin=false) %}
            delete from {{ table }} where site in (select site from raw.changed_sites);
            checkpoint
        {% endcall %}
    {% endif %}
    {% call statement('main') %}
        {{ 'insert into ' ~ table if exists else 'create table ' ~ table ~ ' as' }} (
            {{ sql }}
        )
    {% endcall %}
    {{ run_hooks(post_hooks) }}
    {% do adapter.commit() %}
    {{ return({'relations': [table]}) }}
{% endmaterialization %}
