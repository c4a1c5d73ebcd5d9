"""When a site is harvested, probed and refreshed."""

Cron = str
