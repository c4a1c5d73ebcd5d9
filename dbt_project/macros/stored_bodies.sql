{# Every site's page bodies, read in place: copying them would make each publish slow. #}
{% macro stored_bodies(body_files) -%}
    {%- set paths = run_query('select path from ' ~ body_files ~ ' order by path').rows if execute else [] -%}
    {%- if paths -%}
        select site, body_id, html
        from read_parquet(
            [{% for row in paths %}home_file({{ sql_literal(row[0]) }}){{ ', ' if not loop.last }}{% endfor %}],
            hive_partitioning = false
        )
    {%- else -%}
        select '' as site, 0 as body_id, '' as html where false
    {%- endif -%}
{%- endmacro %}
