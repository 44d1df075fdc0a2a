"""Loading the existing and deleted papers that an import's records could match."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.db.models import Q
from django.db.models.functions import Lower
from msgspec.structs import replace

from catalog.bibliography import differences, sameness, titles
from catalog.bibliography.names import Byline, Name
from catalog.bibliography.record import Record
from catalog.bibliography.record_json import record_from_json
from catalog.models import Author, Authorship, Paper, Received, Source, Tombstone, Topic
from catalog.store.bulk import where_in
from catalog.store.pdfs import papers_with_pdfs
from catalog.store.reading.records import TYPES_IN_A_VENUE, public_records, stored_records
from catalog.store.updates import MANUAL

from .guesses import GuessedPapers
from .matching import PaperIndex, PlannedPaper
from .pdfs.finding import candidate_ids
from .plan import PlannedSource, PlanRow


def received_by_fingerprint(rows: Iterable[PlanRow]) -> dict[str, list[Received]]:
    """Return the stored records that are identical to a row's, by fingerprint. The importer calls this `seen`."""
    seen = defaultdict(list)
    received = Received.objects.defer("record", "text").order_by("id")
    for row in where_in(received, "fingerprint", {row.fingerprint for row in rows}):
        seen[row.fingerprint].append(row)
    return seen


class ExistingPapers:
    """The papers that the rows could match, indexed in memory. The planner adds its new papers to `papers`."""

    def __init__(
        self,
        rows: Sequence[PlanRow],
        sources: Sequence[PlannedSource],
        seen: dict[str, list[Received]],
        named: Iterable[str] = (),
    ) -> None:
        """`named` holds the citation keys, DOIs or titles of the papers that an editor has chosen for PDFs."""
        self.seen = seen
        self._fingerprints = {row.fingerprint for row in rows}
        # These are the records that each source gave last time and not now, because it corrected or dropped them.
        self.unrepeated: dict[PlannedSource, list[Received]] = {source: _unrepeated(source) for source in sources}
        ids = {received.paper_id for group in (*seen.values(), *self.unrepeated.values()) for received in group}
        ids |= _candidate_ids([row for row in rows if row.record and row.fingerprint not in seen])
        # A paper that was merged, or guessed from a PDF, may share nothing exact with a record that describes it.
        elusive = Received.objects.filter(
            Q(was_merged=True) | Q(source__in=Source.objects.filter(kind=Source.Kind.PDF))
        )
        elusive_rows = list(elusive.values_list("paper_id", "was_merged"))
        merged = {id_ for id_, was_merged in elusive_rows if was_merged}
        pdfs = [row.pdf for row in rows if row.pdf]
        attached = papers_with_pdfs(pdf.file.digest for pdf in pdfs)
        ids.update(dict(elusive_rows), attached.values(), candidate_ids(pdfs, named) if pdfs else ())
        ids.update(id_ for row in rows if (id_ := row.reading.paper or row.reading.preprint))
        keys = {row.reading.key.lower() for row in rows}
        orphans = Paper.objects.exclude(crossref="").values_list("id", "crossref")
        ids.update(id_ for id_, parent in orphans if parent.lower() in keys)

        self.papers = PaperIndex()
        self.by_id: dict[int, PlannedPaper] = {}
        records = stored_records(sorted(ids))
        columns = Paper.objects.order_by("id").values_list("id", "origins", "published_version_id")
        for id_, origins, published_version in where_in(columns, "id", sorted(records)):
            paper = PlannedPaper(records[id_], origins, id_, stored=records[id_], published_version=published_version)
            self.by_id[id_] = paper
            self.papers.add(paper)

        self.by_pdf = {digest: self.by_id[id_] for digest, id_ in attached.items()}
        self._guessed = GuessedPapers(self.by_id[id_] for id_ in sorted(dict(elusive_rows)))
        self._by_text = _papers_by_text(rows, seen, self.by_id)

        # An editor's corrections must not make a paper unrecognisable to the records that it was made from.
        self._uncorrected = PaperIndex()
        corrected = {id_ for id_, paper in self.by_id.items() if MANUAL in paper.origins.values()}
        corrected |= merged
        originals = Received.objects.order_by("id").values_list("paper_id", "record")
        for id_, record in where_in(originals, "paper", corrected):
            self._uncorrected.add(PlannedPaper(record_from_json(record), id=id_))

        self.deleted = PaperIndex()
        self.deleted_by_fingerprint: dict[str, PlannedPaper] = {}
        for tombstone in Tombstone.objects.order_by("id"):
            paper = PlannedPaper(record_from_json(tombstone.record), tombstone=tombstone)
            self.deleted.add(paper)
            self.deleted_by_fingerprint |= dict.fromkeys(tombstone.fingerprints, paper)

        without_container = Paper.objects.filter(container="", type__in=TYPES_IN_A_VENUE, venue__isnull=False)
        self._venue_names = dict(without_container.values_list("id", "venue__name"))
        # An export differs from what is stored only by those venue names, replaced names and hidden topics.
        masked = Paper.objects.filter(Q(authorships__author__replaces_printed_name=True) | Q(topics__is_hidden=True))
        has_masks = Author.objects.filter(replaces_printed_name=True) or Topic.objects.filter(is_hidden=True)
        self._exported = {record.key: record for record in public_records(masked.distinct())} if has_masks else {}

    def without_echoes(self, paper: PlannedPaper, record: Record) -> Record:
        """Return the record without the values that only repeat Pubshelf's own export of the paper."""
        exported = self._exported.get(paper.record.key)
        if exported and [name.key for name in record.creators] == [name.key for name in exported.creators]:
            record = replace(record, authors=Byline()) if record.authors else replace(record, editors=Byline())
        if exported and set(record.keywords) == set(exported.keywords):
            record = replace(record, keywords=())
        if record.container and record.container == self._venue_names.get(paper.id or 0):
            record = replace(record, container="")
        return record

    def deleted_match(self, record: Record) -> PlannedPaper | None:
        """Return the deleted or rejected work that a record describes, also in a corrected or poorer form."""
        retitled = (
            paper for paper in self.deleted.with_key(record.key) if sameness.same_by_identifier(record, paper.record)
        )
        altered = (paper for paper in self.deleted.with_title_alone(record) if self._is_altered(paper, record))
        return self.deleted.find_same(record) or next(retitled, None) or next(altered, None)

    def _is_altered(self, deleted: PlannedPaper, record: Record) -> bool:
        """Tell whether a record with a deleted work's title only lacks the authors, or has the year corrected."""
        earlier = deleted.record
        is_by_others = not sameness.first_families(record) & sameness.first_families(earlier)
        if differences.are_versions(record, earlier) or (record.creators and earlier.creators and is_by_others):
            return False
        conflicts = set(differences.conflicts(record, earlier)) - ({"address"} if earlier.creators else set())
        # A talk can be given every year, but then its earlier entry is still there.
        is_still_given = deleted.tombstone and not self._fingerprints.isdisjoint(deleted.tombstone.fingerprints)
        return not conflicts or (conflicts == {"year"} and not is_still_given and _keys_agree(record.key, earlier.key))

    def read_before(self, row: PlanRow) -> PlannedPaper | None:
        """Return the paper that this very entry went to when an earlier release read it into another record."""
        return self._by_text.get(row.reading.text)

    def find_same(self, record: Record) -> PlannedPaper | None:
        """Return the paper that is the same work as the record, as it is now or was before an editor changed it."""
        paper = self.papers.find_same(record)
        earlier_form = None if paper else self._uncorrected.find_same(record)
        return self.by_id[earlier_form.id] if earlier_form and earlier_form.id else paper or self._guessed.find(record)


def _keys_agree(one: str, other: str) -> bool:
    """Tell whether two citation keys differ at most in a year."""
    return not (one and other) or re.sub(r"\d", "", one).lower() == re.sub(r"\d", "", other).lower()


def _unrepeated(source: PlannedSource) -> list[Received]:
    stored = Received.objects.filter(source_id=source.earlier_id or 0).values_list("id", "fingerprint")
    missing = [id_ for id_, fingerprint in stored if fingerprint not in source.fingerprints]
    return list(where_in(Received.objects.defer("text").order_by("id"), "id", missing))


def _papers_by_text(
    rows: Sequence[PlanRow], seen: dict[str, list[Received]], papers: dict[int, PlannedPaper]
) -> dict[str, PlannedPaper]:
    """Return the papers that received the text of a row whose record is new, by that text."""
    texts = {row.reading.text for row in rows if row.record and row.fingerprint not in seen} - {""}
    received = Received.objects.order_by("id").values_list("text", "paper_id")
    ids = defaultdict(set)
    for text, id_ in where_in(received, "paper", papers if texts else ()):
        if text in texts:
            ids[text].add(id_)
    return {text: papers[min(found)] for text, found in ids.items()}


def _candidate_ids(rows: Sequence[PlanRow]) -> set[int]:
    """Return the ids of the papers that share an identifier, title, citation key, first author or place with a row."""
    if not Paper.objects.exists():
        return set()
    wanted = defaultdict(set)
    for record in (row.record for row in rows if row.record):
        for column, value in (*sameness.identifiers_of(record), ("title_key", titles.title_key(record))):
            wanted["lower_doi" if column == "doi" else column].add(value)
        wanted["title_key"].add(titles.unmarked_key(record.title))
        wanted["lower_key"].update(filter(None, (record.key.lower(), record.crossref.lower())))
        if key := record.likely_dblp_key.lower():
            wanted["lower_key"].update((key, f"dblp:{key}"))
        wanted["family"] |= sameness.first_families(record)
    first_authors = Authorship.objects.filter(position=0).values_list("paper_id", flat=True)
    families = wanted.pop("family", set())
    ids = set(where_in(first_authors, "author__family_key", families))
    ids |= _ids_in_the_same_place([row.record for row in rows if row.record])
    # After a merge or a renaming, a paper prints another family name than its author has.
    printed = first_authors.filter(author__is_curated=True).values_list("paper_id", "family", "given")
    ids.update(paper for paper, family, given in printed if Name(family, given).family_key in families)
    papers = Paper.objects.annotate(lower_doi=Lower("doi"), lower_key=Lower("key")).values_list("id", flat=True)
    return ids.union(*(where_in(papers, column, values) for column, values in wanted.items()))


def _ids_in_the_same_place(records: Sequence[Record]) -> set[int]:
    places = {sameness.place_key(record.year, record.volume, record.pages) for record in records} - {None}
    papers = Paper.objects.exclude(pages="").values_list("id", "year", "volume", "pages")
    volumes = {record.volume for record in records if record.volume and record.pages}
    rows = where_in(papers, "volume", volumes)
    return {id_ for id_, year, volume, pages in rows if sameness.place_key(year, volume, pages) in places}
