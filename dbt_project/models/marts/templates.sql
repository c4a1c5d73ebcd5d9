select * from {{ ref('stg_templates') }}
