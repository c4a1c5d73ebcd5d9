select * from {{ ref('stg_fetches') }}
