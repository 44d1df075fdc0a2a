"""CSL-JSON, as Zotero, Crossref and DataCite write it and as citation processors read it."""

from .reading import read, read_item, recognises
from .writing import item_of, write

__all__ = ["item_of", "read", "read_item", "recognises", "write"]
