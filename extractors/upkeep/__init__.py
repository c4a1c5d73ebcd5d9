"""Keeping a wrapper right: noticing a redesign, and relearning with the same columns."""
