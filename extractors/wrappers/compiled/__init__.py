"""A wrapper compiled: what each text of a template is, looked up instead of weighed."""
