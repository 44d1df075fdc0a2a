"""Corrections by hand: edits, merges, splits and the findings that call for them."""
