"""The tasks that the worker runs every day."""

from datetime import timedelta

from django.conf import settings
from django.core.management import call_command
from django.utils import timezone
from django.utils.module_loading import import_string
from django_tasks import task
from django_tasks_db.models import DBTaskResult

from catalog.store import waiting_files

from .backups.making import make_daily_backup
from .files import clear_unfinished

# To add a daily job, name its task here. It takes no arguments.
DAILY = (
    "catalog.operations.schedule.tidy_up",
    "catalog.operations.schedule.daily_backup",
    "catalog.tasks.daily_sync",
    "catalog.tasks.refresh_citation_counts",
)
_FINISHED_TASKS_ARE_KEPT = timedelta(days=7)


def enqueue_due() -> None:
    """Enqueue the daily tasks that the queue has not seen for a day, so a restart neither repeats nor skips one."""
    recent = DBTaskResult.objects.filter(task_path__in=DAILY, enqueued_at__gt=timezone.now() - timedelta(days=1))
    done = set(recent.values_list("task_path", flat=True))
    for path in DAILY:
        if path not in done:
            import_string(path).using(priority=-1).enqueue()  # Tasks that an editor waits for go first.


@task()
def tidy_up() -> None:
    DBTaskResult.objects.filter(finished_at__lt=timezone.now() - _FINISHED_TASKS_ARE_KEPT).delete()
    call_command("clearsessions")
    clear_unfinished(settings.BACKUP_DIR)
    waiting_files.clear_old()


@task()
def daily_backup() -> None:
    make_daily_backup()
