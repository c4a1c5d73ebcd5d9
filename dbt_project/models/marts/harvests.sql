select * from {{ ref('stg_harvests') }}
