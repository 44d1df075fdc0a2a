"""Short-hands for what an editor does on the page “Fill the gaps”, and for the worker."""

from django.urls import reverse
from django.utils.module_loading import import_string
from django_tasks_db.models import DBTaskResult

from catalog.curation.review import KINDS
from catalog.models import ImportJob


def press(client, service, button):
    return client.post(reverse("admin:enquiries"), {"service": service, button: ""}, follow=True)


def page(client):
    return client.get(reverse("admin:enquiries")).text


def work(turns=100):
    """Runs queued tasks in the worker's order, without waiting for their time."""
    while turns and (queued := DBTaskResult.objects.order_by("-priority", "enqueued_at").first()):
        import_string(queued.task_path).call(*queued.args_kwargs["args"])
        queued.delete()
        turns -= 1


def enquire(client, service):
    press(client, service, "start")
    work()


def preview(client, service):
    press(client, service, "preview")
    return ImportJob.objects.filter(state="preview").latest("id")


def send(client, job, **choices):
    url = reverse("admin:import", args=[job.pk])
    form = client.get(url).context["form"]
    client.post(
        url,
        {field.name: field.value() for field in form if field.value() not in (None, False)} | choices | {"apply": ""},
    )
    job.refresh_from_db()


def apply(client, job):
    send(client, job)
    assert job.state == "applied", job.message
    return job.change_set


def leave_out_first(client, job):
    send(client, job, **{"action-0": "leave-out"})  # The preview comes again, to show what that changes.
    apply(client, job)


def answer(client, kind, button):
    """Answers the first card of a kind on the review page."""
    ids = ",".join(map(str, KINDS[kind].first(1)[0].ids))
    return client.post(reverse("admin:review"), {"kind": kind, "ids": ids, button: ""}, follow=True)
