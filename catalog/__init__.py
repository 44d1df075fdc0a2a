"""Pubshelf: a web catalogue of a research group's publications."""

__version__ = "1.1.0"
