{#
    Makes `sites."<site>"` again for each changed site. These cannot be models, because their names
    and columns are only known at run time. The statements run here and are never returned, so no
    name is rendered as a template.
#}
{% macro build_wide_tables(changed_sites, objects, pairs, fields) %}
    {% if execute %}
        {% do run_query('create schema if not exists sites') %}
        {# DuckDB cannot spill lists to disk, so a large site is done in slices of its objects. #}
        {% set sites = run_query(
            'select site, has_data, table_name, spare_name, count(url) // ' ~ var('pairs_per_slice')
            ~ ' + 1 from ' ~ changed_sites ~ ' left join ' ~ pairs ~ ' using (site) group by all'
        ).rows %}
        {# Drop first: table names ignore case, so a new site may take a removed one's name. #}
        {% for site, has_data, table_name, spare_name, slices in sites %}
            {% for name in (site, spare_name) %}
                {% do run_query('drop table if exists sites.' ~ sql_identifier(name)) %}
            {% endfor %}
        {% endfor %}
        {% for site, has_data, table_name, spare_name, slices in sites if has_data %}
            {% set columns = run_query(
                'select field, type from ' ~ fields ~ ' where not is_core and site = ' ~ sql_literal(site)
                ~ ' order by position'
            ).rows %}
            {% set table = 'sites.' ~ sql_identifier(table_name) %}
            {% for slice in range(1, slices | int + 1) %}
                {% do run_query(
                    ('create table ' ~ table ~ ' as ' if loop.first else 'insert into ' ~ table)
                    ~ wide_rows(site, columns, objects, pairs, slice, slices)
                ) %}
            {% endfor %}
        {% endfor %}
    {% endif %}
{% endmacro %}

{% macro wide_rows(site, columns, objects, pairs, slice, slices) %}
    with preferred as (
        select site, object_id, url from {{ objects }}
        where site = {{ sql_literal(site) }}
        {{ at_preferred_url() }}
    ),

    copies as (
        select * from {{ objects }}
        semi join (
            select * from preferred qualify ntile({{ slices }}) over (order by url) = {{ slice }}
        ) using (site, object_id)
        where site = {{ sql_literal(site) }}
    ),

    site_objects as ({{ distinct_objects('copies') }}),

    cells as (
        select
            object_id,
            field,
            {
                'list': list(value order by position) filter (where value is not null),
                'number': arg_min(value_number, position),
                'date': arg_min(value_date, position)
            } as cell
        from {{ pairs }}
        inner join (select site, url, object_id from copies) using (site, url)
        where site = {{ sql_literal(site) }} and field is not null
        group by object_id, url, field
        qualify row_number() over (
            partition by object_id, field order by {{ var('url_preference') | join(', ') }}
        ) = 1
    ),

    object_cells as (
        select object_id, map(list(field), list(cell)) as by_field from cells group by object_id
    )

    select
        site_objects.* exclude (source_url, image_url)
        {%- for field, type in columns %},
            {% set cell = 'object_cells.by_field[' ~ sql_literal(field) ~ ']' -%}
            {% if type == 'text' -%}
                array_to_string({{ cell }}['list'], '; ')
            {%- else -%}
                {{ cell }}[{{ sql_literal(type) }}]
            {%- endif %} as {{ sql_identifier(field) }}
        {%- endfor %}
        {# A site that was stored with a field of such a name keeps the field. #}
        {% for name in ('source_url', 'image_url') if name not in columns | map('first') | map('lower') %}
            , site_objects.{{ name }}
        {% endfor %}
    from site_objects
    left join object_cells on site_objects.object_id = object_cells.object_id
    order by site_objects.url
{% endmacro %}
