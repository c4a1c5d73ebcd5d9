# The columns of the stored tables are declared here, and nowhere else. Each also has `site`.
# A column that an older file lacks is read as NULL, or as the column that it `defaults_to`.
# After changing a table tagged `extracted`, run `make columns`: the extractors have a copy.
version: 2

sources:
  - name: raw
    description: >
      The stored files of the sites that changed since the last publish.
      `warehouse/publish/raw_schema.py` creates these tables before each build.
    config: { meta: { dagster: { asset_key: [site, snapshots] } } }
    tables:
      - name: asked_fields
        description: From the settings' datasets.
        columns:
          - { name: dataset, data_type: text }
          - { name: position, data_type: integer }
          - { name: field, data_type: text }
          - { name: type, data_type: text }

      - name: field_choices
        columns:
          - { name: dataset, data_type: text }
          - { name: field, data_type: text }
          - { name: type, data_type: text }
          - { name: source, data_type: text }
          - { name: coverage, data_type: double }
          - { name: confidence, data_type: double }
          - { name: reason, data_type: text }

      - name: harvests
        columns:
          - { name: harvest_id, data_type: integer }
          - { name: started_at, data_type: timestamp }
          - { name: finished_at, data_type: timestamp }
          - { name: kind, data_type: text }
          - { name: outcome, data_type: text }
          - { name: is_held_back, data_type: boolean }
          - { name: message, data_type: text }

      - name: fetches
        columns:
          - { name: url, data_type: text }
          - { name: fetched_at, data_type: timestamp }
          - { name: status, data_type: integer }
          - { name: error, data_type: text }
          - { name: redirects_to, data_type: text }
          - { name: etag, data_type: text }
          - { name: last_modified, data_type: text }
          - { name: request_key, data_type: text }
          - { name: page_url, data_type: text }
          - { name: content_type, data_type: text }
          - { name: content_hash, data_type: text }
          - { name: harvest_id, data_type: integer }

      - name: pages
        columns:
          - { name: url, data_type: text }
          - { name: status, data_type: integer }
          - { name: fetched_at, data_type: timestamp }
          - { name: content_type, data_type: text }
          - { name: content_hash, data_type: text }
          - { name: etag, data_type: text }
          - { name: last_modified, data_type: text }
          - { name: request_key, data_type: text }
          - { name: body_id, data_type: bigint }
          - { name: body_file, data_type: text }

      - name: page_templates
        config: { tags: [extracted] }
        columns:
          - { name: url, data_type: text }
          - { name: template_id, data_type: text }
          - { name: is_object_page, data_type: boolean }
          - { name: reason, data_type: text }
          - { name: encoding, data_type: text }
          - { name: flaw, data_type: text }

      - name: templates
        config: { tags: [extracted] }
        columns:
          - { name: template_id, data_type: text }
          - { name: page_count, data_type: bigint }
          - { name: page_share, data_type: double }
          - { name: is_object_template, data_type: boolean }
          - { name: confidence, data_type: double }
          - { name: reason, data_type: text }

      - name: fields
        config: { tags: [extracted] }
        columns:
          - { name: position, data_type: integer }
          - { name: field, data_type: text }
          - { name: label, data_type: text }
          - { name: label_source, data_type: text }
          - { name: type, data_type: text }
          - { name: unit, data_type: text }
          - { name: coverage, data_type: double }
          - { name: confidence, data_type: double }
          - { name: is_core, data_type: boolean }

      - name: objects
        config: { tags: [extracted] }
        columns:
          - { name: url, data_type: text }
          - { name: object_id, data_type: text }
          - { name: title, data_type: text }
          - { name: price, data_type: "decimal(18, 4)" }
          - { name: regular_price, data_type: "decimal(18, 4)" }
          - { name: price_unit, data_type: text }
          - { name: currency, data_type: text }
          - { name: availability, data_type: text }
          - { name: sku, data_type: text }
          - { name: gtin, data_type: text }
          - { name: brand, data_type: text }
          - &source_url
            name: source_url
            data_type: text
            # Older files lack it: they have one object a page, at the page's URL.
            config: { meta: { defaults_to: url } }
          - { name: image_url, data_type: text }

      - name: pairs
        config: { tags: [extracted] }
        columns:
          - { name: url, data_type: text }
          - { name: position, data_type: integer }
          - { name: section, data_type: text }
          - { name: label, data_type: text }
          - { name: label_source, data_type: text }
          - { name: field, data_type: text }
          - { name: value, data_type: text }
          - { name: value_number, data_type: double }
          - { name: value_unit, data_type: text }
          - { name: value_date, data_type: date }
          - { name: xpath, data_type: text }
          - { name: confidence, data_type: double }
          - *source_url

      - name: variants
        description: "`options` is a JSON object."
        config: { tags: [extracted] }
        columns:
          - { name: url, data_type: text }
          - { name: position, data_type: integer }
          - { name: variant_id, data_type: text }
          - { name: title, data_type: text }
          - { name: options, data_type: text }
          - { name: sku, data_type: text }
          - { name: gtin, data_type: text }
          - { name: price, data_type: "decimal(18, 4)" }
          - { name: regular_price, data_type: "decimal(18, 4)" }
          - { name: currency, data_type: text }
          - { name: availability, data_type: text }
          - *source_url

      - name: images
        config: { tags: [extracted] }
        columns:
          - { name: url, data_type: text }
          - { name: position, data_type: integer }
          - { name: image_url, data_type: text }
          - *source_url

      - name: answers
        description: Of the typed columns, only that of the field's type is filled.
        config: { tags: [extracted] }
        columns:
          - { name: url, data_type: text }
          - { name: dataset, data_type: text }
          - { name: position, data_type: integer }
          - { name: field, data_type: text }
          - { name: value, data_type: text }
          - { name: value_number, data_type: double }
          - { name: value_date, data_type: date }
          - { name: value_list, data_type: "text[]" }
          - *source_url

      - name: remarks
        columns:
          - { name: url, data_type: text }
          - { name: message, data_type: text }
          - { name: is_failure, data_type: boolean }

      - name: doubts
        config: { tags: [extracted] }
        columns:
          - { name: position, data_type: integer }
          - { name: kind, data_type: text }
          - { name: message, data_type: text }

      - name: observations
        columns:
          - { name: object_id, data_type: text }
          - { name: field, data_type: text }
          - { name: value, data_type: text }
          - { name: observed_at, data_type: timestamp }
          - { name: is_change, data_type: boolean }
          - { name: harvest_id, data_type: integer }
          - { name: reason, data_type: text }

      - name: variant_observations
        columns:
          - { name: object_id, data_type: text }
          - { name: variant_id, data_type: text }
          - { name: is_shown, data_type: boolean }
          - { name: price, data_type: "decimal(18, 4)" }
          - { name: regular_price, data_type: "decimal(18, 4)" }
          - { name: currency, data_type: text }
          - { name: availability, data_type: text }
          - { name: observed_at, data_type: timestamp }
          - { name: harvest_id, data_type: integer }

      - name: wrapper_changes
        columns:
          - { name: change_id, data_type: integer }
          - { name: harvest_id, data_type: integer }
          - { name: detected_at, data_type: timestamp }
          - { name: is_redesign, data_type: boolean }
          - { name: is_held_back, data_type: boolean }
          - { name: summary, data_type: text }
          - { name: old_wrapper, data_type: text }
          - { name: new_wrapper, data_type: text }
          - { name: reason, data_type: text }

      - name: field_changes
        config: { tags: [extracted] }
        columns:
          - { name: change_id, data_type: integer }
          - { name: field, data_type: text }
          - { name: change, data_type: text }
          - { name: old_label, data_type: text }
          - { name: new_label, data_type: text }
          - { name: old_rule, data_type: text }
          - { name: new_rule, data_type: text }
          - { name: coverage_before, data_type: double }
          - { name: coverage_after, data_type: double }
          - { name: samples_before, data_type: "text[]" }
          - { name: samples_after, data_type: "text[]" }

      - name: gold
        config: { tags: [extracted] }
        columns: &gold_columns
          - { name: position, data_type: integer }
          - { name: url, data_type: text }
          - { name: is_object, data_type: boolean }
          - { name: label, data_type: text }
          - { name: value, data_type: text }

      - name: gold_fields
        description: A filled cell of a gold sheet. `value` is NULL if the object has none.
        config: { tags: [extracted] }
        columns:
          - { name: url, data_type: text }
          - { name: field, data_type: text }
          - { name: value, data_type: text }
          - { name: value_number, data_type: double }
          - { name: value_date, data_type: date }

      - name: gold_verdicts
        description: A verdict of the gold audit, on a page of any site.
        columns:
          - { name: url, data_type: text }
          - { name: kind, data_type: text }
          - { name: is_wrong, data_type: boolean }
          - { name: confidence, data_type: double }
          - { name: z, data_type: double }

      - name: alerts
        description: An alert of any site.
        config: { meta: { dagster: { asset_key: [alerting, raised] } } }
        columns:
          - { name: alert_id, data_type: integer }
          - { name: harvest_id, data_type: integer }
          - { name: url, data_type: text }
          - { name: object_id, data_type: text }
          - { name: kind, data_type: text }
          - { name: message, data_type: text }
          - { name: price, data_type: "decimal(18, 4)" }
          - { name: currency, data_type: text }
          - { name: raised_at, data_type: timestamp }
          - { name: delivered_at, data_type: timestamp }
          - { name: variant_id, data_type: text }

      - name: matched_offers
        description: An object or a variant of any site, with its product.
        config: { meta: { dagster: { asset_key: [matching, offers] } } }
        columns:
          - { name: object_id, data_type: text }
          - { name: variant_id, data_type: text }
          - { name: url, data_type: text }
          - { name: title, data_type: text }
          - { name: price, data_type: "decimal(18, 4)" }
          - { name: currency, data_type: text }
          - { name: availability, data_type: text }
          # Prices with one basis can be compared, each times its rate.
          - { name: basis, data_type: text }
          - { name: rate, data_type: double }
          - { name: product_id, data_type: text }
          - { name: confidence, data_type: double }
          - { name: reason, data_type: text }

      - name: changed_sites
        description: A site whose rows this build replaces or removes.
        columns:
          - { name: has_data, data_type: boolean }
          # Its wide table's name: its own, or the spare one if another site's table has that.
          - { name: table_name, data_type: text }
          - { name: spare_name, data_type: text }

      - name: body_files
        description: A file of page bodies, of any site, relative to the home.
        columns:
          - { name: path, data_type: text }

  - name: comparison
    schema: raw
    description: The last comparison of each site that changed since the last publish.
    config: { meta: { dagster: { asset_key: [comparison, trials] } } }
    tables:
      - name: compared_gold
        columns: *gold_columns

      - name: test_pages
        config: { tags: [extracted] }
        columns:
          - { name: url, data_type: text }
          - { name: weight, data_type: double }

      - name: selections
        config: { tags: [extracted] }
        columns:
          - { name: selection_id, data_type: bigint }
          - { name: clusterer, data_type: text }
          - { name: variant, data_type: text }
          - { name: selector, data_type: text }
          - { name: cluster_count, data_type: bigint }
          - { name: chosen_cluster_count, data_type: bigint }
          - { name: seconds, data_type: double }
          - { name: outcome, data_type: text }
          - { name: message, data_type: text }

      - name: selected_pages
        config: { tags: [extracted] }
        columns:
          - { name: selection_id, data_type: bigint }
          - { name: url, data_type: text }

      - name: trials
        config: { tags: [extracted] }
        columns:
          - { name: trial_id, data_type: bigint }
          - { name: selection_id, data_type: bigint }
          - { name: extractor, data_type: text }
          - { name: variant, data_type: text }
          - { name: trained_on, data_type: text }
          - { name: seconds, data_type: double }
          - { name: outcome, data_type: text }
          - { name: message, data_type: text }

      - name: trial_pages
        description: Trials that found the same pairs on a page share a `result_id`.
        config: { tags: [extracted] }
        columns:
          - { name: trial_id, data_type: bigint }
          - { name: url, data_type: text }
          - { name: result_id, data_type: bigint }
          - { name: is_chosen, data_type: boolean }
          - { name: is_refused, data_type: boolean }

      - name: result_pairs
        config: { tags: [extracted] }
        columns:
          - { name: result_id, data_type: bigint }
          - { name: position, data_type: bigint }
          - { name: label, data_type: text }
          - { name: value, data_type: text }
