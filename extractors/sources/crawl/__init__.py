"""Pages from a live site."""
