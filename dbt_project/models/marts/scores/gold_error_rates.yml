version: 2

models:
  - name: gold_error_rates
    description: How often the gold is wrong on one kind of page, by the verdicts of an audit.
    data_tests:
      - has_key:
          name: gold_error_rates_key
          config: { where: "true" } # it has no column `site`
          arguments:
            columns: [kind]
    columns:
      - name: kind
        description: "`object` or `no object`, as the gold said when the page was drawn."
      - name: normal_high
        description: By the normal approximation, whose interval has no width if nothing is wrong.
      - name: wilson_high
        description: By Wilson's score interval, which holds for few errors too.

unit_tests:
  - name: eleven_and_no_errors_in_171_pages
    model: gold_error_rates
    given:
      - input: ref('stg_gold_verdicts')
        format: sql
        rows: |
          select kind, page < errors as is_wrong, 0.95::double as confidence, 1.96::double as z
          from (values ('no object', 11), ('object', 0)) as kinds (kind, errors),
            range(171) as pages (page)
    expect:
      format: csv
      rows: |
        kind,checked_pages,wrong_pages,error_rate,normal_low,normal_high,wilson_low,wilson_high
        no object,171,11,0.0643,0.0276,0.1011,0.0363,0.1115
        object,171,0,0,0,0,0,0.022
