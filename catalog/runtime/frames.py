"""Room for deep calls.

CPython keeps a thread's frames in blocks of 16 KB, and hands a block back to the system as soon as it is empty. A loop
at the edge of one, as in nested templates, then maps and unmaps memory for every call: 1,500 times for a list page.
This is CPython's gh-142183, which is mended in late releases of 3.13.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

_SLOTS = 2**15  # A frame of just over 256 KB gets a block of 512 KB, whose other half serves all the calls below it.


def with_room_for_frames(function: Function) -> Function:
    """Return the function, wrapped so that all the frames of a call to it fit in one block."""

    def call(*args: Any, **kwargs: Any) -> Any:
        return function(*args, **kwargs)

    call.__code__ = call.__code__.replace(co_stacksize=_SLOTS)
    return cast(Function, wraps(function)(call))
