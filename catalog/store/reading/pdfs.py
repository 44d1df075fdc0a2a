"""What visitors may see of the contents of PDFs."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from catalog.models import Attachment
from catalog.store.bulk import where_in


def first_pages(paper_ids: Collection[int]) -> dict[int, str]:
    """Return the name of a picture of the first page, for those of the papers that have a public PDF with one."""
    if not paper_ids:
        return {}
    rows = where_in(Attachment.objects.order_by("-id").public_contents("first_page"), "paper", paper_ids)
    return {paper: picture for paper, picture in rows if picture}


def public_texts(paper_ids: Iterable[int]) -> dict[int, str]:
    """Return the text of each paper's public PDFs."""
    texts: dict[int, str] = defaultdict(str)
    for paper, text in where_in(Attachment.objects.order_by("id").public_contents("text"), "paper", paper_ids):
        texts[paper] += f"{text or ''} "
    return texts
