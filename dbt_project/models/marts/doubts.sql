select * from {{ ref('stg_doubts') }}
