"""The published tables: dbt's models, the user's own, and each site's."""
