"""Telling which offers of different shops are of one product."""
