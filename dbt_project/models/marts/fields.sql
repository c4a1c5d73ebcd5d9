select * from {{ ref('stg_fields') }}
