"""The text of PDFs in the ranking.

Its stems are filed under the id of the PdfContents, and lead to a paper only through the attachments that are public
at the moment of the search. So hiding a file, or the end of its embargo, needs no change to the index.
"""

from collections import Counter
from collections.abc import Iterable

from catalog.models import Attachment, PdfContents

from . import postings
from .postings import Postings
from .stems import compounds_in, stem_of, telling
from .weighing import PDF_MARK, weigh_pdf_text
from .words import spaced_words

MAX_WORD_CHARS = 40


def index_pdf_texts(new: Iterable[PdfContents]) -> None:
    """Add texts that are not in the index yet."""
    update = postings.Update()
    for contents in new:
        words = Counter(telling(spaced_words(contents.text).split()) + compounds_in(contents.text))
        stems = Counter[str]()
        for word, count in words.items():
            # A paper's tables are full of numbers, and its formulas of single letters.
            if len(word) <= MAX_WORD_CHARS and not word.isdigit() and (len(word) > 1 or not word.isascii()):
                stems[PDF_MARK + stem_of(word)] += count
        update.add(contents.pk, weigh_pdf_text(stems))
    update.finish()


def public_postings(stems: Iterable[str]) -> dict[str, Postings]:
    """Return the weight of each stem in the papers whose public PDFs have it."""
    by_contents = postings.postings_of(PDF_MARK + stem for stem in stems)
    public = list(Attachment.objects.all().public_contents("id")) if by_contents else []
    found: dict[str, Postings] = {}
    for marked, weights in by_contents.items():
        for paper, contents in public:
            if contents in weights:
                papers = found.setdefault(marked.removeprefix(PDF_MARK), {})
                papers[paper] = max(weights[contents], papers.get(paper, 0))
    return found
