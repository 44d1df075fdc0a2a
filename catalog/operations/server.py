"""The web server of `pubshelf serve`."""

import gc
import socket
import sys
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings
from django.core.files.storage import storages
from django.core.handlers.wsgi import WSGIHandler
from django.core.management import CommandError
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver
from waitress.server import BaseWSGIServer, MultiSocketServer, create_server

from catalog.runtime.frames import with_room_for_frames

from .allowance import ALLOWANCE

_THREADS_FOR_PAGES = 6


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        cause = str(error).rstrip(".")
        raise CommandError(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another --host or --port."
        ) from error


def _scheme() -> str:
    """Return the scheme to assume if a proxy names none. On an https site, http would redirect for ever."""
    return "https" if settings.SECURE_SSL_REDIRECT else "http"


def _without_body_on_head(application: WSGIHandler) -> WSGIApplication:
    """Return the application with no body in its answers to HEAD, which neither Django nor waitress takes out."""

    def answer(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        response = application(environ, start_response)
        if environ["REQUEST_METHOD"] != "HEAD":
            return response
        response.close()
        return []

    return answer


def web_server(listener: socket.socket) -> BaseWSGIServer | MultiSocketServer:
    get_resolver().check()  # Imports the views now, so that the first visitor does not wait for it.
    storages["default"]  # A storage that cannot be set up fails now, and not at the first upload.
    application = with_room_for_frames(_without_body_on_head(get_wsgi_application()))
    gc.freeze()  # Objects from start-up live for good, so the garbage collector need not scan them during requests.
    # A page gives up the interpreter's lock for each row that it reads. Beside a heavy request, it would wait the
    # default 5 ms to get it back every time.
    sys.setswitchinterval(0.0002)
    return create_server(
        application,
        sockets=[listener],
        threads=ALLOWANCE.max_running + ALLOWANCE.max_waiting + _THREADS_FOR_PAGES,
        channel_request_lookahead=1,  # Without it, waitress does not notice that a visitor has gone.
        # So much of a response waits in a temporary file for a slow reader, who therefore holds no turn. For a quick
        # reader, waitress keeps as much of what it has sent in memory.
        outbuf_high_watermark=64 * 2**20,
        connection_limit=500,
        asyncore_use_poll=True,  # select() fails past 1,024 open files.
        ident="Pubshelf",
        url_prefix=settings.FORCE_SCRIPT_NAME or "",
        url_scheme=_scheme(),
        trusted_proxy=settings.TRUSTED_PROXY,
        trusted_proxy_headers={"x-forwarded-for", "x-forwarded-proto"},
        # Up to this size, an oversized upload gets Pubshelf's own error page instead of waitress's.
        max_request_body_size=settings.MAX_UPLOAD_BYTES * 5 // 4,
    )
