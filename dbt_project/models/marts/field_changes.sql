select
    changes.site,
    changes.change_id,
    changes.harvest_id,
    changes.detected_at,
    changes.is_redesign,
    changes.is_held_back,
    details.field,
    details.change,
    details.old_label,
    details.new_label,
    details.old_rule,
    details.new_rule,
    details.coverage_before,
    details.coverage_after,
    details.samples_before,
    details.samples_after
from {{ ref('stg_wrapper_changes') }} as changes
inner join {{ source('raw', 'field_changes') }} as details
    on changes.site = details.site and changes.change_id = details.change_id
