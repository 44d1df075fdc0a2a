"""The application for WSGI servers other than `pubshelf serve`. It needs `pubshelf worker` beside it."""

import os

from django.core.wsgi import get_wsgi_application
from django.db import connection

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

application = get_wsgi_application()

from catalog.operations.catalogue import open_catalogue  # noqa: E402  # It needs Django to be set up.

open_catalogue()
connection.close()  # A server may fork now, and its children must not share the connection.
