winnow:
  target: build
  outputs:
    build:
      type: duckdb
      path: "{{ env_var('WINNOW_BUILD_DATABASE') }}"
      # Otherwise dbt holds the file's lock after it returns.
      keep_open: false
      threads: 1
