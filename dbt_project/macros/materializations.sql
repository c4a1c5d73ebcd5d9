{#
    The build is private and thrown away if it fails, so these need none of the backups, renames and
    grants on which dbt's own materializations spend most of their time.
#}

{#
    An incremental table. Staging shows only the sites that changed, so their rows are dropped and
    the model's are appended. dbt's own `incremental` would write those rows twice.
    The sites are not read through `source`, which would join it to every mart in the lineage.
#}
{% materialization per_site, default %}
    {% set table = this.incorporate(type='table') %}
    {% set exists = load_cached_relation(table) %}
    {% if exists %}
        {% set dropped = run_query(
            'delete from ' ~ table ~ ' where site in (select site from raw.changed_sites)'
        ) %}
        {# Only after a checkpoint can the new rows take the old ones' room in the file. #}
        {% if dropped[0][0] >= var('rows_worth_a_checkpoint') %}
            {% do run_query('checkpoint') %}
        {% endif %}
    {% endif %}
    {% call statement('main') %}
        {{ 'insert into ' ~ table if exists else 'create table ' ~ table ~ ' as' }} (
            {{ sql }}
        )
    {% endcall %}
    {{ run_hooks(post_hooks) if post_hooks }}
    {{ return({'relations': [table]}) }}
{% endmaterialization %}

{# A table that is built whole, from other marts or from a source that shows every site. #}
{% materialization all_sites, default %}
    {% call statement('main') %}
        create or replace table {{ this }} as ({{ sql }})
    {% endcall %}
    {{ return({'relations': [this.incorporate(type='table')]}) }}
{% endmaterialization %}

{% materialization plain_view, default %}
    {% call statement('main') %}
        create or replace view {{ this }} as ({{ sql }})
    {% endcall %}
    {{ return({'relations': [this.incorporate(type='view')]}) }}
{% endmaterialization %}
