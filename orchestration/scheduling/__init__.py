"""What each site needs next, going by its settings and its store. Nothing here knows Dagster."""
