"""Keeping the products of a home up to date with its sites."""
