from argparse import ArgumentParser
from typing import Any

from axes.utils import reset
from django.core.management import BaseCommand, CommandError

from catalog.models import User
from catalog.operations import links
from catalog.operations.catalogue import open_catalogue
from catalog.publishing.site_url import base_url


class Command(BaseCommand):
    help = "Print a one-time link to set a new password, and lift a lock-out."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", metavar="USER", help="the name that they log in with")

    def handle(self, *, username: str, **options: Any) -> None:
        open_catalogue()
        user = User.objects.filter(username=username).first()
        if user is None:
            known = ", ".join(User.objects.order_by("username").values_list("username", flat=True))
            hint = f"The users are: {known}." if known else "`pubshelf serve` prints a link that creates the first."
            raise CommandError(f"There is no user called {username}. {hint}")
        if not user.is_active:
            raise CommandError(f"The account of {username} is switched off. An administrator can make it active again.")
        reset(username=username)
        self.stdout.write(links.new_password_link(base_url(), user))
