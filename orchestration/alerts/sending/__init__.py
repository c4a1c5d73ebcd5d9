"""Getting the alerts to the people who asked for them."""
