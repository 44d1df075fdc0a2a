"""The six verbs, and the XML document that answers a request."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from typing import NamedTuple
from urllib.parse import urlsplit
from xml.etree.ElementTree import Element, SubElement, tostring

from django.conf import settings
from django.db.models import Min
from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext as _
from msgspec.structs import replace

from catalog.bibliography.folding import without_controls
from catalog.formats.rdf.vocabulary import PREFIXES
from catalog.models import Datestamp, SiteSettings

from .arguments import METADATA_PREFIX, ProtocolError, Selection, check_format, checked_arguments
from .dublin_core import elements_by_paper
from .headers import Header, all_sets, headers_of, selected

PAGE_SIZE = 200

_OAI = "http://www.openarchives.org/OAI/2.0/"
_DC_NAMESPACE, _DC_SCHEMA = f"{_OAI}oai_dc/", f"{_OAI}oai_dc.xsd"
_XSI = {"xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance"}
_DOMAIN = re.compile(r"[a-z][a-z0-9-]*(\.[a-z][a-z0-9-]*)+")


class _Request(NamedTuple):
    arguments: dict[str, str]
    base: str  # The site's URL.

    @property
    def host(self) -> str:
        return urlsplit(self.base).hostname or ""

    @property
    def identifier_start(self) -> str:
        """What goes before a paper's id. A slug in its place would go on telling the title of a hidden paper."""
        return f"oai:{self.host}:{urlsplit(self.base).path[1:]}papers/"


def answer(query: QueryDict, base: str) -> bytes:
    """Return the response to a request's arguments. An error is an ordinary response too."""
    root = Element("OAI-PMH", {"xmlns": _OAI, **_XSI, "xsi:schemaLocation": f"{_OAI} {_OAI}OAI-PMH.xsd"})
    _add(root, "responseDate", _in_utc(timezone.now()))  # Before the reading, so that the next harvest misses nothing.
    echo = _add(root, "request", f"{base}oai")
    try:
        name, *others = query.getlist("verb") or [""]
        if others or name not in _VERBS:
            raise ProtocolError("badVerb", f"Give one verb, out of {', '.join(_VERBS)}.")
        fill, required, optional = _VERBS[name]
        arguments = checked_arguments(query, required, optional)
        echo.attrib = {"verb": name} | {key: without_controls(value) for key, value in arguments.items()}
        fill(body := Element(name), _Request(arguments, base))
        root.append(body)
    except ProtocolError as error:
        if error.code == "badArgument":
            echo.attrib = {}
        _add(root, "error", str(error)).set("code", error.code)
    return bytes(tostring(root, "UTF-8", xml_declaration=True))


def _identify(body: Element, request: _Request) -> None:
    earliest = Datestamp.objects.aggregate(earliest=Min("changed_at"))["earliest"] or timezone.now()
    _add(body, "repositoryName", SiteSettings.current().name or _("Publications"))
    _add(body, "baseURL", f"{request.base}oai")
    _add(body, "protocolVersion", "2.0")
    _add(body, "adminEmail", settings.OAI_EMAIL)
    _add(body, "earliestDatestamp", _in_utc(earliest))
    _add(body, "deletedRecord", "persistent")
    _add(body, "granularity", "YYYY-MM-DDThh:mm:ssZ")
    _add(body, "compression", "gzip")
    if _DOMAIN.fullmatch(request.host):  # The scheme of OAI identifiers allows no other kind of host.
        namespace = f"{_OAI}oai-identifier"
        attributes = {"xmlns": namespace, **_XSI, "xsi:schemaLocation": f"{namespace} {namespace}.xsd"}
        scheme = SubElement(SubElement(body, "description"), "oai-identifier", attributes)
        _add(scheme, "scheme", "oai")
        _add(scheme, "repositoryIdentifier", request.host)
        _add(scheme, "delimiter", ":")
        _add(scheme, "sampleIdentifier", f"{request.identifier_start}1")


def _list_formats(body: Element, request: _Request) -> None:
    if "identifier" in request.arguments:
        _identified(request)
    format_ = SubElement(body, "metadataFormat")
    _add(format_, "metadataPrefix", METADATA_PREFIX)
    _add(format_, "schema", _DC_SCHEMA)
    _add(format_, "metadataNamespace", _DC_NAMESPACE)


def _list_sets(body: Element, request: _Request) -> None:
    if "resumptionToken" in request.arguments:
        raise ProtocolError("badResumptionToken", "The sets come in one response, and so without a token.")
    for spec, name in all_sets().items():
        entry = SubElement(body, "set")
        _add(entry, "setSpec", spec)
        _add(entry, "setName", name)


def _get_record(body: Element, request: _Request) -> None:
    header = _identified(request)
    check_format(request.arguments)
    _add_records(body, [header], request)


def _list(body: Element, request: _Request) -> None:
    selection = Selection.from_arguments(request.arguments)
    rows = selected(selection)
    headers, remaining = headers_of(rows[:PAGE_SIZE]), rows.count()
    if not headers:
        raise ProtocolError("noRecordsMatch", "No record is in that set and period.")
    if body.tag == "ListRecords":
        _add_records(body, headers, request)
    else:
        body.extend(_header(header, request) for header in headers)
    has_more = remaining > len(headers)
    if has_more or selection.cursor:  # The last of several parts ends in an empty token.
        rest = replace(selection, after=headers[-1].paper_id, cursor=selection.cursor + len(headers))
        token = _add(body, "resumptionToken", rest.token if has_more else "")
        token.attrib = {"completeListSize": str(selection.cursor + remaining), "cursor": str(selection.cursor)}


class _Verb(NamedTuple):
    fill: Callable[[Element, _Request], None]
    required: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()


_LIST = _Verb(_list, ("metadataPrefix",), ("from", "until", "set", "resumptionToken"))
_VERBS = {
    "Identify": _Verb(_identify),
    "ListMetadataFormats": _Verb(_list_formats, optional=("identifier",)),
    "ListSets": _Verb(_list_sets, optional=("resumptionToken",)),
    "ListIdentifiers": _LIST,
    "ListRecords": _LIST,
    "GetRecord": _Verb(_get_record, ("identifier", "metadataPrefix")),
}


def _identified(request: _Request) -> Header:
    """Return the header of the record that the `identifier` argument names."""
    found = re.fullmatch(rf"{re.escape(request.identifier_start)}([1-9][0-9]{{0,17}})", request.arguments["identifier"])
    headers = headers_of(selected(Selection()).filter(pk=int(found[1]))) if found else []
    if not headers:
        raise ProtocolError("idDoesNotExist", "No record has that identifier.")
    return headers[0]


def _header(header: Header, request: _Request) -> Element:
    element = Element("header", {"status": "deleted"} if header.is_deleted else {})
    _add(element, "identifier", f"{request.identifier_start}{header.paper_id}")
    _add(element, "datestamp", _in_utc(header.changed_at))
    for spec in header.sets:
        _add(element, "setSpec", spec)
    return element


def _add_records(body: Element, headers: list[Header], request: _Request) -> None:
    elements = elements_by_paper([header.paper_id for header in headers if not header.is_deleted], request.base)
    namespaces = {"xmlns:oai_dc": _DC_NAMESPACE, "xmlns:dc": PREFIXES["dc"], **_XSI}
    attributes = namespaces | {"xsi:schemaLocation": f"{_DC_NAMESPACE} {_DC_SCHEMA}"}
    for header in headers:
        record = SubElement(body, "record")
        # An editor may have deleted the paper since its header was read.
        record.append(_header(header._replace(is_deleted=header.paper_id not in elements), request))
        if header.paper_id in elements:
            dublin_core = SubElement(SubElement(record, "metadata"), "oai_dc:dc", attributes)
            for name, text in elements[header.paper_id]:
                _add(dublin_core, f"dc:{name}", text)


def _add(parent: Element, name: str, text: str) -> Element:
    child = SubElement(parent, name)
    child.text = without_controls(text)
    return child


def _in_utc(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
