from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase

View = Callable[..., HttpResponseBase]


def any_origin(view: View) -> View:
    """Lets other sites' scripts read a view. Only for one that changes nothing and answers everyone alike."""

    @wraps(view)
    def open_view(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        response: HttpResponseBase
        if request.method == "OPTIONS" and "Access-Control-Request-Method" in request.headers:
            # GET and POST, the only methods there are, need no leave of their own.
            response = HttpResponse(status=HTTPStatus.NO_CONTENT, headers={"Access-Control-Allow-Headers": "*"})
        else:
            response = view(request, *args, **kwargs)
        response["Access-Control-Allow-Origin"] = "*"
        return response

    return open_view
