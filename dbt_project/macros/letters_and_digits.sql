{#
    Text as it is compared: NFC, lower case, letters and digits only.
    Unicode lowers a sigma that ends a word to ς, which DuckDB's `lower` does not do.
#}
{% macro letters_and_digits(text) -%}
    {%- set cased = '\\p{Lu}\\p{Ll}\\p{Lt}ªº' -%}
    {%- set ignorable = "\\p{Mn}\\p{Me}\\p{Cf}\\p{Lm}\\p{Sk}''‘’.:·" -%}
    regexp_replace(
        lower(regexp_replace(
            nfc_normalize({{ text }}),
            '([{{ cased }}][{{ ignorable }}]*)Σ([{{ ignorable }}]*(?:[^{{ cased }}{{ ignorable }}]|$))',
            '\1ς\2',
            'g'
        )),
        '[^\pL\pN]+',
        '',
        'g'
    )
{%- endmacro %}
