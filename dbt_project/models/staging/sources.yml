version: 2

sources:
  - name: raw
    description: >
      The stored files of the sites that changed since the last publish, as `warehouse/raw_schema.py`
      lays them out before each build.
    tables:
      - name: harvests
        config: { meta: { dagster: { asset_key: [site, snapshots] } } }
      - name: fetches
        config: { meta: { dagster: { asset_key: [site, pages] } } }
      - name: pages
        config: { meta: { dagster: { asset_key: [site, pages] } } }
      - name: page_templates
        config: { meta: { dagster: { asset_key: [site, templates] } } }
      - name: templates
        config: { meta: { dagster: { asset_key: [site, templates] } } }
      - name: fields
        config: { meta: { dagster: { asset_key: [site, wrappers] } } }
      - name: objects
        config: { meta: { dagster: { asset_key: [site, extractions] } } }
      - name: pairs
        config: { meta: { dagster: { asset_key: [site, extractions] } } }
      - name: remarks
        config: { meta: { dagster: { asset_key: [site, extractions] } } }
      - name: observations
        config: { meta: { dagster: { asset_key: [site, snapshots] } } }
      - name: gold
        config: { meta: { dagster: { asset_key: [site, gold] } } }
      - name: changed_sites
        description: A site whose rows this build replaces or removes.
        config: { meta: { dagster: { asset_key: [site, snapshots] } } }
      - name: body_files
        description: A file of page bodies, of any site, relative to the home.
        config: { meta: { dagster: { asset_key: [site, pages] } } }
