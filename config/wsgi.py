"""The application for WSGI servers other than `pubshelf serve`. It needs `pubshelf worker` beside it."""

import os

from django.core.wsgi import get_wsgi_application
from django.db import connection

from catalog.operations.catalogue import open_catalogue

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

application = get_wsgi_application()
open_catalogue()
connection.close()  # A server may fork now, and its children must not share the connection.
