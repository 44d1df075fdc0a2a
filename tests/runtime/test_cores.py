"""Each case runs in a process of its own, since a test runner has threads and would never be forked."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="needs Linux and two cores"
)


def output_of(program):
    opening = "import os, threading\nfrom catalog.runtime.cores import *\nme = os.getpid()\n"
    done = subprocess.run([sys.executable, "-c", opening + program], capture_output=True, text=True, timeout=60)
    assert done.stderr == ""
    return done.stdout.strip()


@pytest.mark.parametrize(
    ("before", "is_long", "done_here"),
    [
        ("", True, [True, True, False, False, False]),
        ("", False, [True] * 5),
        ("threading.Thread(target=threading.Event().wait, daemon=True).start()", True, [True] * 5),
        ("def refuse(): raise BlockingIOError\nos.fork = refuse", True, [True] * 5),
    ],
)
def test_the_results_keep_their_order_wherever_they_are_computed(before, is_long, done_here):
    call = f"map_in_halves(lambda n: (n, os.getpid() == me), range(5), list[tuple[int, bool]], is_long={is_long})"
    assert output_of(f"{before}\nprint({call})") == str(list(enumerate(done_here)))


def test_a_helper_that_dies_loses_nothing():
    compute = "lambda: 7 if os.getpid() == me else os.kill(os.getpid(), 9)"
    assert output_of(f"with meanwhile({compute}, int, is_long=True) as result: print(result())") == "7"


def test_an_error_reaches_the_caller_once():
    program = """
try:
    with meanwhile(lambda: int("x"), int, is_long=True) as result:
        result()
except ValueError as error:
    print(error)
"""
    assert output_of(program) == "invalid literal for int() with base 10: 'x'"


def test_the_helper_holds_none_of_the_parents_files():
    program = """
held = open(os.devnull)
with meanwhile(lambda: os.path.exists(f"/proc/self/fd/{held.fileno()}"), bool, is_long=True) as result:
    print(result())
"""
    assert output_of(program) == "False"
