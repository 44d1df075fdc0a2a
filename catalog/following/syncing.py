"""Checking followed sources."""

import logging
from collections.abc import Collection
from concurrent.futures import Future, ThreadPoolExecutor, as_completed

from django.utils import timezone

from catalog.formats.contract import Reading
from catalog.importing.inputs import Inputs, readings_to_json
from catalog.importing.lookups import service_client
from catalog.importing.plan import Outcome
from catalog.importing.planning import plan_import
from catalog.importing.running import import_now
from catalog.models import Subscription
from catalog.services.contract import Harvest, ServiceError

from . import inbox
from .proposals import entry_fingerprint, propose, whole_batches
from .source_records import SourceRecord, excerpt, match_keys, records_in, records_of
from .sources import FETCHERS

logger = logging.getLogger(__name__)

_AT_ONCE = 8
_FAILURES_NAMED = 3


def sync(only: Collection[int] | None = None) -> None:
    """Check all the followed sources, or those with these ids. Store each one's result, and refill the inbox."""
    subscriptions = [source for source in Subscription.objects.order_by("id") if only is None or source.pk in only]
    if not subscriptions:
        return
    client = service_client()
    # Sources are fetched in parallel, so that a slow one delays no other. Only this thread uses the database.
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        checks = {pool.submit(FETCHERS[sub.kind], client, sub.address, sub.state): sub for sub in subscriptions}
        for check in as_completed(checks):
            _store_result(checks[check], check)
    inbox.refill()


def _store_result(subscription: Subscription, check: "Future[Harvest]") -> None:
    stored = Subscription.objects.filter(pk=subscription.pk, address=subscription.address)
    settings = stored.values_list("is_trusted", "offers_all").first()
    if settings is None:  # An editor has removed or changed it in the meantime.
        return
    subscription.is_trusted, subscription.offers_all = settings
    error = check.exception() or _truncation_error(subscription, check.result())
    if error:
        if not isinstance(error, ServiceError):
            logger.error("Checking %s failed.", subscription, exc_info=error)
            error = ServiceError("Pubshelf could not deal with its reply. The server's log has the details.")
        stored.update(checked_at=timezone.now(), error=str(error), applied=0)
        return
    _update_records(subscription, check.result())
    stored.update(
        **{name: getattr(subscription, name) for name in ("state", "readings", "size", "warnings")},
        applied=_import_unasked(subscription) if subscription.is_trusted and subscription.may_be_trusted else 0,
        checked_at=timezone.now(),
        error="",
    )


def _truncation_error(subscription: Subscription, harvest: Harvest) -> ServiceError | None:
    """Return an error if a followed file seems cut short, which its web server would not notice or report."""
    readings = harvest.readings
    if subscription.kind != Subscription.Kind.FILE or not 0 < len(readings) < subscription.size:
        return None
    if readings[-1].record or readings[-1].is_container:
        return None
    return ServiceError(
        f"The file seems cut off: it has {len(readings):,} of its earlier {subscription.size:,} entries, and the last "
        f"cannot be read. Repair it where it is kept. {' '.join(readings[-1].messages)}"
    )


def _update_records(subscription: Subscription, harvest: Harvest) -> None:
    fresh, earlier = records_in(harvest.readings), records_of(subscription)
    entries, warnings = fresh or earlier, list(harvest.warnings)
    if subscription.kind in (
        Subscription.Kind.ORCID,
        Subscription.Kind.ZOTERO,
    ):  # They send only the works that have changed.
        by_code = {entry.reading.key: entry for entry in (*earlier, *fresh)}
        entries = [by_code[code] for code in harvest.state["works"] if code in by_code] or earlier
    # Entries that cannot be read are named for as long as the source stays as it is.
    unreadable = (
        _unreadable_warnings(harvest.readings) if harvest.readings else subscription.state.get("unreadable", [])
    )
    _record_earlier_values(subscription, earlier, entries)
    subscription.state = {**harvest.state, "unreadable": unreadable}
    subscription.readings = readings_to_json(entry.reading for entry in entries)
    subscription.size, subscription.warnings = len(entries), warnings + unreadable


def _unreadable_warnings(readings: list[Reading]) -> list[str]:
    failed = [reading for reading in readings if not reading.record and not reading.is_container]
    named = [
        f"{f'Line {entry.line}' if entry.line else f'Entry {entry.key}'} cannot be read. {' '.join(entry.messages)}"
        for entry in failed[:_FAILURES_NAMED]
    ]
    more = len(failed) - len(named)
    return [text.replace("\0", "") for text in named] + ([f"Nor can {more:,} more."] if more else [])


def _record_earlier_values(subscription: Subscription, earlier: list[SourceRecord], now: list[SourceRecord]) -> None:
    """Import the earlier form of each corrected entry that was never imported because it only repeated a listed paper.

    That changes no field, but lets the new form count as the source's correction and not as a dispute.
    """
    before, after = ({entry.fingerprint for entry in entries} for entries in (earlier, now))
    arrived = match_keys(entry for entry in now if entry.fingerprint not in before)
    replaced = {old.fingerprint for old in earlier if old.fingerprint not in after and arrived & match_keys([old])}
    if not replaced:
        return
    rows = plan_import([excerpt(subscription, earlier, replaced)]).rows
    if silent := {entry_fingerprint(row) for row in rows if row.outcome == Outcome.UNCHANGED and row.must_be_saved}:
        import_now(Inputs(answers=[excerpt(subscription, earlier, silent)]))


def _import_unasked(subscription: Subscription) -> int:
    proposals = [proposal for proposal in propose(whole_batches([subscription])) if proposal.is_wanted]
    if fingerprints := {digest for proposal in proposals for digest in proposal.fingerprints}:
        import_now(Inputs(answers=[excerpt(subscription, records_of(subscription), fingerprints)]))
    return len(proposals)
