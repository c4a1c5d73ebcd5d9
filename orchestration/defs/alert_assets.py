"""Raising and delivering alerts."""

import dagster as dg

ALERT_ASSETS: list[dg.AssetsDefinition] = []
