"""Every clusterer, selector and extractor run on one site, to be scored elsewhere."""
