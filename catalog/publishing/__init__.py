"""Exports, citations and linked data."""
