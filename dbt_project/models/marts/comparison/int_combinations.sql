{{ config(materialized='ephemeral') }}

select
    trials.site,
    trials.trial_id,
    trials.selection_id,
    selections.clusterer,
    selections.selector,
    trials.extractor,
    nullif(concat_ws('+', selections.variant, trials.variant), '') as variant,
    trials.trained_on is not null as is_supervised,
    trials.trained_on,
    selections.variant as clusterer_variant,
    trials.variant as extractor_variant,
    selections.seconds + trials.seconds as seconds,
    trials.seconds as extractor_seconds,
    trials.outcome,
    trials.message
from {{ ref('stg_trials') }} as trials
inner join {{ ref('stg_selections') }} as selections
    on trials.site = selections.site and trials.selection_id = selections.selection_id
