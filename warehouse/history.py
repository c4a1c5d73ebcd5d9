"""The log that history is built from."""

HISTORY_TABLES = {"observations": "url text, object_id text, observed_at timestamp"}
