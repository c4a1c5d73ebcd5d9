select * from {{ ref('stg_pairs') }}
