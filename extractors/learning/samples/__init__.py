"""Which object pages are learned from."""
