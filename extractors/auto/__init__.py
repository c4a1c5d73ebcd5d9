"""The default method: propose many readings of each page, and keep those the site agrees with."""
