{#
    Precision, recall or F1 from three counts. Where the right answer is nothing, every figure is
    1 less one page's worth for each finding.
#}
{% macro score(figure, right, found, wanted, pages='1') -%}
    case
        when {{ wanted }} = 0 then greatest(0, 1 - {{ found }} / {{ pages }})
        when {{ right }} = 0 then 0
        {% if figure == 'precision' -%}
            else {{ right }} / {{ found }}
        {%- elif figure == 'recall' -%}
            else {{ right }} / {{ wanted }}
        {%- else -%}
            else 2 * {{ right }} / ({{ found }} + {{ wanted }})
        {%- endif %}
    end
{%- endmacro %}
