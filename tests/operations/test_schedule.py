from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from catalog.operations import schedule
from catalog.operations.backups.making import make_daily_backup

pytestmark = pytest.mark.django_db(transaction=True)


def days_ago(days):
    return timezone.now() - timedelta(days=days)


def test_each_daily_task_is_queued_once_a_day():
    schedule.enqueue_due()
    DBTaskResult.objects.update(enqueued_at=days_ago(0.9))
    schedule.enqueue_due()
    assert sorted(DBTaskResult.objects.values_list("task_path", flat=True)) == sorted(schedule.DAILY)
    DBTaskResult.objects.update(enqueued_at=days_ago(1.1))
    schedule.enqueue_due()
    assert DBTaskResult.objects.count() == 2 * len(schedule.DAILY)


def test_tidying_clears_only_what_is_over():
    waiting, recent, old = (schedule.tidy_up.enqueue().id for _ in range(3))
    DBTaskResult.objects.filter(pk=recent).update(finished_at=days_ago(2))
    DBTaskResult.objects.filter(pk=old).update(finished_at=days_ago(8))
    Session.objects.create(session_key="over", expire_date=days_ago(1))
    Session.objects.create(session_key="current", expire_date=days_ago(-1))
    schedule.tidy_up.call()
    assert {str(row.pk) for row in DBTaskResult.objects.all()} == {waiting, recent}
    assert Session.objects.get().session_key == "current"


@pytest.mark.parametrize(("keep", "days"), [(2, ["2020-01-02", "today"]), (0, ["2020-01-01", "2020-01-02"])])
def test_daily_backups_rotate(settings, data_folder, keep, days):
    settings.DAILY_BACKUPS = keep
    settings.BACKUP_DIR.mkdir()
    for name in ("daily-2020-01-01.zip", "daily-2020-01-02.zip", "daily-mine.zip"):
        (settings.BACKUP_DIR / name).touch()
    make_daily_backup()
    expected = {f"daily-{day.replace('today', str(timezone.localdate()))}.zip" for day in [*days, "mine"]}
    assert {path.name for path in settings.BACKUP_DIR.iterdir()} == expected
