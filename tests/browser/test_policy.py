"""Django's admin under the content security policy. The browser reports a breach as an error, which fails the test."""

import pytest
from django.contrib.auth.models import Group
from django.urls import reverse

from catalog.models import Author, Paper, User, Venue


@pytest.fixture
def administrator_page(page, live_server, client, admin_user, settings):
    client.force_login(admin_user, backend="django.contrib.auth.backends.ModelBackend")
    name = settings.SESSION_COOKIE_NAME
    page.context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": live_server.url}])
    return page


def test_lists_and_forms_load_without_a_breach(administrator_page, live_server, samples, editor):
    paths = [reverse("admin:index"), reverse("admin:password_change")]
    for model in (Paper, Author, Venue, User, Group):
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        paths += [reverse(f"{name}_changelist"), reverse(f"{name}_change", args=[model.objects.first().pk])]
    for path in paths:
        assert administrator_page.goto(live_server.url + path).status == 200, path


def test_inline_script_does_not_run(page, live_server, browser_faults):
    page.goto(live_server.url + reverse("admin:login"))
    page.evaluate("document.body.append(Object.assign(document.createElement('script'), {text: 'window.ran = 1'}))")
    assert page.evaluate("window.ran") is None
    assert "Content Security Policy" in browser_faults.pop()
