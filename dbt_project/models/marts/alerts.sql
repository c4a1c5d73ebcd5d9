{{ config(materialized='all_sites') }}

-- A delivery changes an alert while its site stays as it was, so this is built whole.
select * from {{ source('raw', 'alerts') }}
order by site, alert_id
