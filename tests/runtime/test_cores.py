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
    ("before", "batch", "processes"),
    [
        ("", 3, 2),
        ("", 30, 1),
        ("threading.Thread(target=threading.Event().wait, daemon=True).start()", 3, 1),
        ("def refuse(): raise BlockingIOError\nos.fork = refuse", 3, 1),
    ],
)
def test_the_results_keep_their_order_wherever_they_are_computed(before, batch, processes):
    program = f"""
import multiprocessing
{before}
def compute(number):
    if number == 0 and os.getpid() != me:
        os._exit(0)  # So the first batch is left to this process, and the others to a helper.
    for helper in multiprocessing.active_children():
        os.waitid(os.P_PID, helper.pid, os.WEXITED | os.WNOWAIT)
    return number, os.getpid()
results = map_on_two_cores(compute, range(100), list[tuple[int, int]], batch={batch})
print([number for number, _ in results] == [*range(100)], len({{process for _, process in results}}))
"""
    assert output_of(program) == f"True {processes}"


def mapped(compute, result):
    """The helper has ended before this process computes anything."""
    return f"""
import multiprocessing
def compute(number):
    for helper in multiprocessing.active_children():
        os.waitid(os.P_PID, helper.pid, os.WEXITED | os.WNOWAIT)
    return {compute}
try:
    print(map_on_two_cores(compute, range(30), list[{result}], batch=1)[-1])
except ValueError as error:
    print(error)
"""


def test_a_helper_that_dies_loses_nothing():
    assert output_of(mapped("7 if os.getpid() == me else os.kill(os.getpid(), 9)", "int")) == "7"


def test_an_error_reaches_the_caller_once():
    assert output_of(mapped('int("x")', "int")) == "invalid literal for int() with base 10: 'x'"


def test_the_helper_holds_none_of_the_parents_files():
    is_open = 'os.path.exists(f"/proc/self/fd/{held.fileno()}")'
    assert output_of("held = open(os.devnull)" + mapped(is_open, "bool")) == "False"
