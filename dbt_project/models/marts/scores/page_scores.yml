version: 2

models:
  - name: page_scores
    config: { meta: { needs_rows_in: gold } }
    description: A page that the gold lists.
    data_tests:
      - has_key:
          name: page_scores_key
          arguments:
            columns: [site, url]
    columns:
      - name: is_stored
        description: Whether the harvest has a page at this URL.
      - name: is_gold_object
        description: Whether the gold says that it shows one object.
      - name: is_found_object
        description: Whether an object was read from it.
      - name: right_pairs
        description: Labels whose values are right. A list counts once.
      - name: unscored_pairs
        description: Those found under labels that the site's gold never has.

unit_tests:
  - name: every_listed_page_is_scored_and_no_other
    model: page_scores
    given:
      - input: ref('stg_gold')
        rows:
          - { site: s, url: found, is_object: true, label: a }
          - { site: s, url: absent, label: a }
          - { site: s, url: about }
      - input: ref('stg_pages')
        rows: [{ site: s, url: found }, { site: s, url: about }, { site: s, url: unlisted }]
      - input: ref('stg_objects')
        rows:
          - { site: s, url: first, source_url: found }
          - { site: s, url: second, source_url: found }
          - { site: s, url: other, source_url: unlisted }
      - input: ref('pair_matches')
        format: sql
        rows: |
          from (values
            ('s', 'found', 'letters', ['x'], ['x'], true, true),
            ('s', 'found', 'letters', ['y'], null, false, true),
            ('s', 'found', 'letters', ['z'], null, false, false),
            ('s', 'absent', 'letters', null, ['x'], false, true)
          ) as given (site, url, comparison, found_values, gold_values, is_right, is_scored)
    expect:
      format: csv
      rows: |
        url,is_gold_object,is_found_object,is_stored,pair_precision,pair_recall
        found,true,true,true,0.5,1
        absent,true,false,false,0,0
        about,false,false,true,1,1
