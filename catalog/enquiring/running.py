"""Starting, stopping and carrying on an enquiry. Each answer is saved as it comes, so none is lost to a failure."""

import time
from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from catalog.models import Enquiry, Paper, Service, SiteSettings
from catalog.services import openalex
from catalog.services.contract import (
    BadRequestError,
    NotAllowedError,
    NotFoundError,
    PausedError,
    ServiceError,
    WebPageError,
)

from . import answers, crossref_matches, openalex_facts

TURN_SECONDS = 3  # Then other background work comes first.
COUNTS_ARE_FRESH = timedelta(days=7)


class _Questions(NamedTuple):
    papers: Callable[[QuerySet[Paper]], list[int]]
    ask: Callable[[Sequence[int]], answers.Answers]
    at_once: int


_QUESTIONS = {
    Service.CROSSREF: _Questions(crossref_matches.papers_to_ask, crossref_matches.ask, 1),
    Service.OPENALEX: _Questions(openalex_facts.papers_to_ask, openalex_facts.ask, openalex.BATCH_SIZE),
}


def papers_to_ask(service: Service, among: QuerySet[Paper] | None = None) -> list[int]:
    """Return the ids of the papers to ask about. The title of a hidden one is sent only if an editor picks it."""
    return _QUESTIONS[service].papers(Paper.objects.public() if among is None else among)


def start(service: Service, paper_ids: Sequence[int]) -> Enquiry:
    """Begin an enquiry in place of the service's earlier one, whose answers stay. The caller queues its first turn."""
    answers.forget_deleted_papers(service)
    Enquiry.objects.get_or_create(service=service)
    return _new_run(service, papers=list(paper_ids), asked=0, is_stopped=False)


def resume(service: Service) -> Enquiry:
    return _new_run(service, is_stopped=False)


def stop(service: Service) -> Enquiry:
    return _new_run(service, is_stopped=True)


def _new_run(service: Service, **values: object) -> Enquiry:
    with transaction.atomic():
        Enquiry.objects.filter(service=service).update(
            **values, run=F("run") + 1, message="", updated_at=timezone.now()
        )
        return Enquiry.objects.get(service=service)


def take_turn(service: Service, run: int) -> float | None:
    """Ask about further papers for a few seconds. Return the seconds until the next turn, or None if there is none."""
    questions, until = _QUESTIONS[service], time.monotonic() + TURN_SECONDS
    this_run = Enquiry.objects.filter(service=service, run=run)
    while (enquiry := this_run.first()) and not enquiry.is_finished:
        ids = enquiry.papers[enquiry.asked : enquiry.asked + questions.at_once]
        try:
            found = questions.ask(ids)
        except PausedError as pause:
            then = timezone.localtime() + timedelta(seconds=pause.seconds)
            this_run.update(message=f"{service.label} takes no more requests for now. This goes on at {then:%H:%M}.")
            return pause.seconds
        except BadRequestError:  # To ask again would not help, and would keep the other papers from their turn.
            this_run.update(asked=enquiry.asked + len(ids), message=_refusal(service, ids))
            return None
        except ServiceError as error:
            this_run.update(message=_failure(service, error))
            return None
        with transaction.atomic():
            if this_run.update(asked=enquiry.asked + len(ids), message="", updated_at=timezone.now()):
                answers.store(service, found)
        if time.monotonic() > until and enquiry.asked + len(ids) < len(enquiry.papers):
            return 0
    return None


def _refusal(service: Service, paper_ids: Sequence[int]) -> str:
    first = Paper.objects.filter(pk__in=paper_ids).first()
    others = f" and {len(paper_ids) - 1} more" if len(paper_ids) > 1 else ""
    return f"{service.label} refused the question about “{first}”{others}."


def _failure(service: Service, error: ServiceError) -> str:
    """Return what to tell the editor. Some errors advise on a typed address or a file, and here there is neither."""
    if not isinstance(error, WebPageError | NotAllowedError | NotFoundError):
        return str(error)
    return (
        f"{service.label} sent a web page or a refusal in place of data, perhaps a check for robots. Resume later. "
        f"If it stays so, check PUBSHELF_{service.name}_URL and the proxy."
    )


def for_fresh_counts() -> Enquiry | None:
    """Start or resume the enquiry at OpenAlex, and return it, if the site shows citation counts and they are due."""
    if not SiteSettings.current().shows_citation_counts:
        return None
    last = Enquiry.objects.filter(service=Service.OPENALEX).first()
    if last and not last.is_finished and not last.is_stopped:
        return resume(Service.OPENALEX)
    if last and last.updated_at and last.updated_at > timezone.now() - COUNTS_ARE_FRESH:
        return None
    return start(Service.OPENALEX, papers_to_ask(Service.OPENALEX))
