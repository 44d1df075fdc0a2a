"""Saving and deleting the reports that editors keep under a name."""

from collections.abc import Sequence

from catalog.models import ChangeSet, SavedReport, User
from catalog.store.writing import writing


def save_report(report: SavedReport, user: User | None) -> None:
    with writing(ChangeSet.Kind.EDIT, f"Saved the report {report}", user) as writer:
        writer.save(report)


def delete_reports(reports: Sequence[SavedReport], user: User | None) -> None:
    with writing(ChangeSet.Kind.DELETION, f"Deleted the report {', '.join(map(str, reports))}", user) as writer:
        writer.delete(SavedReport, [report.pk for report in reports])
