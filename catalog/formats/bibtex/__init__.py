"""BibTeX and BibLaTeX, a stage to a module: `syntax`, `strings`, `inheritance`, `fields`; and `writing`."""

from .reading import read, recognises
from .writing import write

__all__ = ["read", "recognises", "write"]
