from concurrent.futures import ThreadPoolExecutor

import pytest

from catalog.operations.allowance import Allowance, NoTurnError
from catalog.runtime.abandoning import AbandonedError, is_abandoned
from tests.processes import wait_until


@pytest.fixture
def waiting():
    """Starts a request in a thread, and returns its future once it stands in the queue."""

    def start(allowance, key, has_gone=lambda: False, **options):
        def take():
            is_abandoned.set(has_gone)
            return allowance.take_turn(key, **options)

        before = len(allowance._waiting)
        future = pool.submit(take)
        wait_until(lambda: len(allowance._waiting) > before)
        return future

    with ThreadPoolExecutor(4) as pool:
        yield start


def test_a_few_wait_in_order_and_the_rest_are_refused(waiting):
    allowance = Allowance(running=1, waiting=2)
    allowance.take_turn("a")
    second, third = waiting(allowance, "b"), waiting(allowance, "c")
    with pytest.raises(NoTurnError):
        allowance.take_turn("d")
    allowance.end_turn("a")
    second.result()
    assert not third.done()
    allowance.end_turn("b")
    third.result()


def test_a_request_waits_for_its_equal_without_holding_up_others(waiting):
    allowance = Allowance(running=2, waiting=1)
    allowance.take_turn("a")
    equal = waiting(allowance, "a")
    allowance.take_turn("b")
    allowance.end_turn("b")
    assert not equal.done()
    allowance.end_turn("a")
    equal.result()


def test_a_waiting_request_takes_the_answer_of_its_equal_and_no_turn(waiting):
    allowance, answers = Allowance(running=1), {}
    allowance.take_turn("a")
    other, equal = waiting(allowance, "b"), waiting(allowance, "a", ready_answer=lambda: answers.get("a"))
    answers["a"] = "the list"
    allowance.end_turn("a")
    assert (other.result(), equal.result(), allowance._running) == (None, "the list", {"b"})


def test_waiting_ends_in_time():
    allowance = Allowance(running=1, wait_seconds=0.01)
    allowance.take_turn("a")
    with pytest.raises(NoTurnError):
        allowance.take_turn("b")
    allowance.end_turn("a")
    allowance.take_turn("b")


def test_a_visitor_who_has_gone_gives_up_their_place(waiting):
    allowance, gone = Allowance(running=1, waiting=1), []
    allowance.take_turn("a")
    left = waiting(allowance, "b", lambda: bool(gone))
    gone.append(True)
    with pytest.raises(AbandonedError):
        left.result()
    next_one = waiting(allowance, "c")
    allowance.end_turn("a")
    next_one.result()
