winnow:
  target: build
  outputs:
    build:
      type: duckdb
      path: "{{ env_var('WINNOW_BUILD_DATABASE') }}"
      threads: 1
      # A build that fails is thrown away whole.
      disable_transactions: true
      # Or dbt would still hold the file when it is published.
      keep_open: false
