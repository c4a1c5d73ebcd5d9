{#
    An incremental table. Staging shows only the sites that changed, so their rows are dropped and
    the model's are appended. dbt's own `incremental` would write those rows twice.
    The sites are not read through `source`, which would join it to every mart in the lineage.
#}
{% materialization per_site, default %}
    {% set table = this.incorporate(type='table') %}
    {% call statement('main') %}
        {% if load_cached_relation(table) %}
            delete from {{ table }} where site in (select site from raw.changed_sites);
            insert into {{ table }}
        {% else %}
            create table {{ table }} as
        {% endif %}
        (
            {{ sql }}
        )
    {% endcall %}
    {{ run_hooks(post_hooks) }}
    {% do adapter.commit() %}
    {{ return({'relations': [table]}) }}
{% endmaterialization %}
