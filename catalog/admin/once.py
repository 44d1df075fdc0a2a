"""Makes a form that is submitted twice, as by a double click, act only once."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from functools import wraps
from typing import Any

from django.contrib import messages
from django.db import OperationalError
from django.http import HttpRequest, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django.utils import timezone
from django.utils.translation import gettext as _

from catalog.models import Submission
from catalog.store.locks import exclusively

View = Callable[..., HttpResponseBase]

REPEAT_WITHIN = timedelta(seconds=10)


def once(view: View) -> View:
    """Wrap a view so that a repeated submission is redirected to where the first one led.

    Each rendering of a page has its own CSRF token, which tells a repeat from a new submission of the same values.
    """

    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if "csrfmiddlewaretoken" not in request.POST:
            return view(request, *args, **kwargs)
        fingerprint = _fingerprint(request)
        with exclusively(f"form-{fingerprint[:2]}"):
            recent = timezone.now() - REPEAT_WITHIN
            if first := Submission.objects.filter(pk=fingerprint, at__gte=recent).first():
                messages.info(request, _("That was sent twice, and done once."))
                return HttpResponseRedirect(first.location)
            response = view(request, *args, **kwargs)
            if isinstance(response, HttpResponseRedirect):
                with suppress(OperationalError):  # The work is done, and must not seem to have failed.
                    Submission.objects.filter(at__lt=recent).delete()
                    Submission(fingerprint, response.url).save()
            return response

    return guarded


def _fingerprint(request: HttpRequest) -> str:
    files = [(name, [(file.name, file.size) for file in files]) for name, files in request.FILES.lists()]
    sent = [request.user.pk, request.get_full_path(), list(request.POST.lists()), files]
    return hashlib.sha256(json.dumps(sent).encode()).hexdigest()
