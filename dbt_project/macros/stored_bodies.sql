{# Every site's page bodies, read in place: copying them would make each publish slow. #}
{% macro stored_bodies(body_files) -%}
    {#- A large home has thousands, which SQL lists far sooner than Jinja does. -#}
    {%- set listing -%}
        select string_agg('home_file(''' || replace(path, '''', '''''') || ''')', ', ' order by path)
        from {{ body_files }}
    {%- endset -%}
    {%- set paths = run_query(listing)[0][0] if execute else none -%}
    {%- if paths -%}
        select site, body_id, html
        from read_parquet(
            [{{ paths }}],
            hive_partitioning = false
        )
    {%- else -%}
        select '' as site, 0 as body_id, '' as html where false
    {%- endif -%}
{%- endmacro %}
