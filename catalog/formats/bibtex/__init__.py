"""BibTeX and BibLaTeX. `reading` runs the stages `syntax`, `strings`, `inheritance`, `fields`; `writing` exports."""

from .reading import read, recognises
from .writing import write

__all__ = ["read", "recognises", "write"]
