"""A person's publications from dblp."""

import re

from catalog.formats import dblp_xml
from catalog.formats.contract import Document, Reading, UnreadableFileError
from catalog.formats.xml_text import root_name

from .client import Client
from .contract import Harvest, NotFoundError, ServiceError, State
from .replies import garbled, harvest_file

_PAUSE = 2
_PID = re.compile(r"(?:(?:https?://)?[\w.-]+/pid/)?(\w{1,3}/[\w-]{1,80})(?:\.\w+)?/?(?:[?#].*)?", re.ASCII)


def parse_pid(text: str) -> str:
    """Return the pid in text such as `23/7512` or the URL of a person's page, or "" if there is none."""
    found = _PID.fullmatch(text.strip())
    return found[1] if found else ""


def fetch(client: Client, person: str, state: State) -> Harvest:
    if not (pid := parse_pid(person)):
        raise ServiceError(f"“{person[:80]}” is not a dblp pid. Paste the address of the person's page in dblp.")
    url = f"{client.settings.dblp_url.rstrip('/')}/pid/{pid}.xml"
    try:
        return harvest_file(client, url, state, _read, accept="application/xml", is_typed=False, pause=_PAUSE)
    except NotFoundError as error:
        raise NotFoundError(f"dblp has no person {pid}. Paste the address of the person's page in dblp.") from error


def _read(data: bytes) -> tuple[list[Reading], list[str]]:
    text = data.decode(errors="replace")
    if root_name(text) != "dblpperson" or not text.rstrip().endswith("</dblpperson>"):
        raise garbled("dblp")
    warnings = []
    if re.search(r'<person [^<>]*publtype="disambiguation"', text.partition("<homonyms")[0]):
        warnings.append("dblp collects several people of this name on this page, so some papers may be another's.")
    try:
        return dblp_xml.read(Document("dblp", text)), warnings
    except UnreadableFileError:
        return [], ["dblp lists no publication for this person."]
