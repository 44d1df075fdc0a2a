"""A person's publications from a mirror of dblp that serves its XML files to programs."""

import re

from catalog.formats import dblp_xml
from catalog.formats.contract import Document, Reading, UnreadableFileError
from catalog.formats.xml_text import root_name

from .client import Client
from .contract import Harvest, State
from .replies import garbled, harvest_file

SEVERAL_PEOPLE = "dblp collects several people of this name on this page, so some papers may be another's."
NO_PUBLICATION = "dblp lists no publication for this person."

_PAUSE = 2


def fetch(client: Client, pid: str, state: State) -> Harvest:
    url = f"{client.settings.dblp_url.rstrip('/')}/pid/{pid}.xml"
    return harvest_file(client, url, state, _read, accept="application/xml", is_typed=False, pause=_PAUSE)


def _read(data: bytes) -> tuple[list[Reading], list[str]]:
    text = data.decode(errors="replace")
    if root_name(text) != "dblpperson" or not text.rstrip().endswith("</dblpperson>"):
        raise garbled("dblp")
    warnings = []
    if re.search(r'<person [^<>]*publtype="disambiguation"', text.partition("<homonyms")[0]):
        warnings.append(SEVERAL_PEOPLE)
    try:
        return dblp_xml.read(Document("dblp", text)), warnings
    except UnreadableFileError:
        return [], [NO_PUBLICATION]
