"""Formats a Record as a citation in any CSL style."""
