"""Watches, the alerts that they and the harvests raise, and their delivery."""
