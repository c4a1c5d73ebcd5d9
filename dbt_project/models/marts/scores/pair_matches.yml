version: 2

models:
  - name: pair_matches
    config: { meta: { needs_rows_in: gold } }
    description: A label on a page that the gold lists, under one way of comparing text.
    columns:
      - name: comparison
        description: Either `letters` (letters and digits in lower case) or `exact`.
      - name: label
        description: As compared.
      - name: found_values
        description: The printed values that were extracted, as compared.
      - name: gold_values
        description: The right values, as compared.
      - name: is_right
        description: Whether the two are equal as sets, or when joined in order.
      - name: is_scored
        description: Whether the site's gold has this label anywhere, or says that this page is no object.

unit_tests:
  - name: values_match_as_a_set_or_joined_in_order
    model: pair_matches
    given:
      - input: ref('stg_gold')
        format: csv
        rows: |
          site,url,position,label,value
          s,a,1,set,x
          s,a,2,set,y
          s,a,3,joined,xy
          s,a,4,reversed,xy
          s,a,5,missed,x
      - input: ref('stg_pairs')
        format: csv
        rows: |
          site,source_url,position,label,value,label_source
          s,a,1,set,y,page
          s,a,2,set,x,page
          s,a,4,joined,y,page
          s,a,3,joined,x,page
          s,a,5,reversed,y,page
          s,a,6,reversed,x,page
          s,a,7,missed,x,markup
          s,unlisted,1,ignored,x,page
    expect:
      format: csv
      rows: |
        comparison,label,is_right
        letters,set,true
        letters,joined,true
        letters,reversed,false
        letters,missed,false
        exact,set,true
        exact,joined,true
        exact,reversed,false
        exact,missed,false

  - name: only_the_exact_comparison_sees_case_and_punctuation
    model: pair_matches
    given:
      - input: ref('stg_gold')
        rows:
          - { site: s, url: a, position: 1, label: Größe, value: 1.5 M }
          - { site: s, url: a, position: 2, label: Note, value: "-" }
      - input: ref('stg_pairs')
        rows:
          - { site: s, source_url: a, position: 1, label: Größe, value: 15m, label_source: page }
    expect:
      rows:
        - { comparison: letters, label: größe, is_right: true }
        - { comparison: exact, label: Größe, is_right: false }
        - { comparison: exact, label: Note, is_right: false }
