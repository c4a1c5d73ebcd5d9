winnow:
  target: build
  outputs:
    build:
      type: duckdb
      path: "{{ env_var('WINNOW_BUILD_DATABASE') }}"
      threads: 1
