"""Followed sources and the inbox."""
