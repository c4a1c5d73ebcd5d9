version: 2

models:
  - name: template_changes
    description: A site's redesign. Its details are in `field_changes`.
    columns:
      - name: change_id
        description: The `harvest_id` of the harvest that first noticed it.
      - name: harvest_id
        description: The last harvest that relearned for it, which differs if it was held back.
      - name: is_held_back
        description: The new wrapper is clearly worse, and waits for `winnow harvest --accept`.
      - name: old_wrapper
        description: The wrapper's file, relative to the home. So is `new_wrapper`.
      - name: reason
        description: How it was noticed. NULL for a redesign that the first release recorded.
  - name: field_changes
    description: What one relearning did to one field, after a redesign or for another reason.
    columns:
      - name: change
        description: Kept, moved, relabelled, added, lost, or removed by `--tidy`.
      - name: coverage_before
        description: The share of the objects that had the field.
