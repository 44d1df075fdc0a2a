"""The answers on the review page, as its script sends them. Each is undone, so that the catalogue stays as it was."""

import re
import statistics
import time

from benchmarks.bench import FailedError, Figure
from tests.admin.aids import Form
from tests.processes import log_in

_CARDS = 5
_TYPED = {"missing-year": "2001", "missing-doi": "10.5555/typed"}


def _send(client, data):
    start = time.perf_counter()
    answer = client.post("/admin/review/", data=data, headers={"Accept": "application/json"}).json()
    if "refusal" in answer:
        raise FailedError(answer["refusal"])
    return answer["id"], 1000 * (time.perf_counter() - start)


def answers(bench):
    bench.shelf.python("User.objects.all().delete()")  # Then the server offers a link for the first administrator.
    with bench.shelf.serving() as server:
        client = server.client
        log_in(client, server.first_administrator_link)
        for kind in re.findall(r'<section id="([\w-]+)"', client.get("/admin/review/").text):
            for button in ("fix", "dismiss"):
                times = []
                for number in range(_CARDS):
                    page = client.get(f"/admin/review/?kind={kind}&alone").text
                    for card in re.findall(r'class="finding".*?(<form.*?</form>)', page, re.DOTALL)[number:][:1]:
                        data = Form(card).data
                        data |= {name: _TYPED[kind] for name in data if name.startswith("value")}
                        change, milliseconds = _send(client, data | {button: ""})
                        times.append(milliseconds)
                        _send(client, {"undo": change, "csrfmiddlewaretoken": data["csrfmiddlewaretoken"]})
                yield Figure(f"review: {button} {kind}, median", statistics.median(times), "ms")
                yield Figure(f"review: {button} {kind}, slowest", max(times), "ms")
