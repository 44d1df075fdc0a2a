"""Whose account it is, and which papers are theirs. Every right of a member follows from these."""

from collections.abc import Iterable

from catalog.bibliography.names import Name
from catalog.models import Author, Paper, PaperQuerySet, User
from catalog.store.other_names import other_names
from catalog.store.successors import object_or_successor


def member_of(user: User) -> Author | None:
    """Return the author whom an account belongs to, unless they are gone or no longer marked as a member."""
    author = object_or_successor(Author, user.author_id)
    return author if author and author.is_member else None


def own_papers(member: Author) -> PaperQuerySet:
    """Return the papers that name or credit a member, hidden ones included."""
    return Paper.objects.filter(authorships__author=member)


def owns(member: Author, paper_id: int) -> bool:
    return member.authorships.filter(paper=paper_id).exists()


def position_in(names: Iterable[Name], member: Author) -> int | None:
    """Return the position of the name that is most likely a member's, or None if none could be."""
    spellings = [member.name, *(name for _, name in other_names(id=member.pk))]
    fitting = {
        position: (bool(name.orcid), any(name.key == own.key for own in spellings))
        for position, name in enumerate(names)
        if (name.orcid == member.orcid if name.orcid and member.orcid else any(map(name.could_be, spellings)))
    }
    return max(fitting, key=lambda position: fitting[position], default=None)
