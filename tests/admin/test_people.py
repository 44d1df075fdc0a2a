"""Whatever points at a person follows a merge, a split or a renaming."""

import pytest

from catalog.curation.authors import keep_apart, make_members, merge_authors, save_author
from catalog.curation.review import KINDS
from catalog.following import inbox
from catalog.following.syncing import sync
from catalog.formats import bibtex
from catalog.models import Author, ChangeSet, Offer, Paper, Subscription, Venue
from catalog.store.reading.records import public_records
from catalog.store.undoing import undo
from tests.admin.aids import Tab, change_page, preview_of
from tests.catalogue_state import entry, everything, person
from tests.following.aids import add_member, follow, offered
from tests.services.mock_server import ORCID_ID, dblp_record, orcid_work


def keys_of(author):
    return sorted(Paper.objects.filter(authorships__author=author).values_list("key", flat=True))


def by(key, authors, **fields):
    return entry(key, title=f"Notes on {key * 9}", author=authors, **fields)


def accept_all():
    sync()
    inbox.accept(list(Offer.objects.all()), None)


def test_a_followed_source_credits_its_member_after_a_merge(server):
    server.serve_orcid([orcid_work(1, "Thaw Sensors", authors=())])
    follow(ORCID_ID, member := add_member())
    merge_authors(heir := add_member("Ilka", "Marslund", is_member=False), [member], None)
    accept_all()
    assert Paper.objects.get().authorships.get().author == heir


def test_it_credits_whoever_has_the_id_now(server):
    server.serve_orcid([orcid_work(1, "Thaw Sensors", authors=())])
    follow(ORCID_ID, add_member())
    add_member(orcid="")
    other = add_member("Hugh", "Drum", orcid=ORCID_ID)
    accept_all()
    assert Paper.objects.get().authorships.get().author == other


def test_a_files_rule_credits_its_member_after_a_merge(add_bibtex, editor_client):
    member = add_member("Alice", "Quill")
    tab = preview_of(editor_client, entry())
    tab.apply(member=tab.response.context["form"].fields["member"].choices[1][0])
    merge_authors(heir := add_member("Alicia", "Quill"), [member], None)
    add_bibtex(entry() + by("b", "Hugh Drum"))
    assert keys_of(heir) == ["b", "k"]
    assert preview_of(editor_client, entry()).data["member"] == [heir.slug]


def test_a_dismissed_pair_stays_dismissed_after_a_merge(add_bibtex):
    add_bibtex(by("a", "Ilka Marsland") + by("b", "Ilka Marslund") + by("c", "Ilka Marslend"))
    keep_apart([person("Ilka", "Marsland"), person("Ilka", "Marslund")], None)
    merge_authors(person("Ilka", "Marslend"), [person("Ilka", "Marsland")], None)
    assert KINDS["duplicate-authors"].first(1) == []


def test_so_does_a_pair_of_venues(add_bibtex, editor_client):
    names = ["Journal of Imagined Systems", "Journal of Imagned Systems", "Journal of Imagened Systems"]
    add_bibtex("".join(by(key, "Bo Wu", journal=name) for key, name in zip("abc", names, strict=True)))
    first, second, third = (Venue.objects.get(name=name).pk for name in names)
    KINDS["duplicate-venues"].dismiss([first, second], [], None)
    editor_client.post(f"/admin/venues/merge/?id={first}&id={third}", {"keep": third})
    assert KINDS["duplicate-venues"].first(1) == []


@pytest.fixture
def mistyped(server, editor_client):
    follow("12/354", add_member())
    return Tab(editor_client, change_page(Subscription.objects.get()))


def test_a_mistyped_pid_is_corrected_on_its_source(mistyped):
    mistyped.send(address="12/345")
    assert (Subscription.objects.get().address, Author.objects.get().dblp_pid) == ("12/345", "12/345")


def test_a_mistyped_pid_is_corrected_on_its_member(mistyped):
    Tab(mistyped.client, change_page(Author.objects.get())).send(dblp_pid="12/345")
    assert Subscription.objects.get().name == "dblp 12/345"


def test_a_source_that_was_given_to_the_wrong_member_is_moved(mistyped):
    other = add_member("Hugh", "Drum")
    mistyped.send(member=other.pk)
    assert Author.objects.get(dblp_pid="12/354") == other


@pytest.mark.parametrize("has_given_papers", [False, True])
def test_a_pid_goes_with_its_source_unless_papers_have_borne_it_out(server, mistyped, has_given_papers):
    if has_given_papers:
        server.serve_dblp("12/354", [dblp_record("journals/sn/Marsland22", "Thaw Sensors")])
        accept_all()
    mistyped.client.post(mistyped.address.replace("change", "delete"), {"post": "yes"})
    assert (Subscription.objects.count(), bool(Author.objects.get().dblp_pid)) == (0, has_given_papers)


def split(client, author, *keys):
    ids = [Paper.objects.get(key=key).pk for key in keys]
    return Tab(client, f"/admin/authors/{author.pk}/split/").send(paper=ids)


@pytest.mark.parametrize("ticked", ["b", "a"])
def test_a_split_gives_back_what_a_mistaken_merge_took(add_bibtex, editor_client, ticked):
    add_bibtex(by("a", "Ilka Marsland") + by("b", "Inga Marsland"))
    inga = add_member("Inga", orcid=ORCID_ID, role="Postdoc")
    merge_authors(ilka := person("Ilka", "Marsland"), [inga], None)
    merged = everything()
    split(editor_client, ilka, ticked)
    splitting = ChangeSet.objects.latest("id")
    found = Author.objects.order_by("given").values_list("slug", "orcid", "role", "is_member")
    assert list(found) == [("ilka-marsland", "", "", False), ("inga-marsland", ORCID_ID, "Postdoc", True)]
    assert editor_client.get("/authors/inga-marsland/").status_code == 200
    later = add_bibtex(by("c", "Inga Marsland"), "new.bib")
    assert (Author.objects.count(), keys_of(person("Inga", "Marsland"))) == (2, ["b", "c"])
    undo(later.id)
    undo(splitting.pk)
    assert everything() == merged


def test_a_namesake_of_a_member_keeps_getting_their_papers(add_bibtex, editor_client):
    add_bibtex(by("a", "Wei Wang and Hugh Drum") + by("b", "Wei Wang and Alice Quill"))
    split(editor_client, member := person("Wei", "Wang"), "b")
    make_members([Author.objects.get(pk=member.pk)], None)
    add_bibtex(by("c", "Wei Wang and Alice Quill") + by("d", "Wei Wang and Cy Day"), "new.bib")
    assert [keys_of(one) for one in Author.objects.filter(family="Wang").order_by("id")] == [["a", "d"], ["b", "c"]]


def replace_name():
    author = person("Dana", "Oldfamily")
    author.family, author.replaces_printed_name = "Newby", True
    save_author(author, None, rekey=True)
    return author


def export():
    return "".join(bibtex.write(public_records(Paper.objects.all()))).lower()


@pytest.mark.parametrize("printed", ["Oldfamily, D.", "Oldfamily, Dana M.", "Oldfamily, Dana"])
def test_no_form_of_a_replaced_name_comes_back(add_bibtex, printed):
    chapter = {"entry_type": "incollection", "journal": None, "booktitle": "Fog", "editor": printed}
    add_bibtex(by("a", "Dana Oldfamily") + by("b", "Bo Wu", **chapter))
    author = replace_name()
    add_bibtex(entry("Oldfamily2021", title="Rime", author=printed) + by("d", "Bo Wu", **chapter), "new.bib")
    add_bibtex(f'Title,Authors,Year\nMoss,"{printed}",2022\n', "list.csv")
    assert "oldfamily" not in export() and Author.objects.count() == 2
    assert keys_of(author) == ["a", "newby2021", "newby2022moss"]


def test_someone_elses_initials_among_editors_stay(add_bibtex):
    chapter = {"entry_type": "incollection", "journal": None, "booktitle": "Fog", "editor": "Oldfamily, D."}
    add_bibtex(by("a", "Dana Oldfamily") + by("b", "Dieter Oldfamily", **chapter))
    replace_name()
    assert "oldfamily, d.}" in export()


def test_replacing_a_name_points_out_who_still_has_it(add_bibtex, editor_client):
    add_bibtex(by("a", "Dana Oldfamily") + by("b", "D. Oldfamily"))
    tab = Tab(editor_client, change_page(person("Dana", "Oldfamily"))).send(family="Newby", replaces_printed_name="on")
    assert "D. Oldfamily is another author here" in tab.text


def test_same_paper_in_the_inbox_makes_no_duplicate_after_a_renaming(server, add_bibtex):
    add_bibtex(entry(author="Dana Oldfamily") + by("b", "Dana Oldfamily"))
    replace_name()
    similar = entry("x", title="Kites as Weather Station", author="Dana Oldfamily")
    follow(server.serve_file("/group.bib", similar + entry("y", author="Dana Oldfamily")))
    sync()
    inbox.accept([Offer.objects.get()], None, as_candidate=True)
    assert Paper.objects.count() == 2


def test_the_admins_search_knows_merged_spellings(add_bibtex, editor_client):
    add_bibtex(by("a", "Ilka Marsland") + by("b", "Ilka Marslund"))
    merge_authors(person("Ilka", "Marsland"), [person("Ilka", "Marslund")], None)
    assert "Marsland, Ilka" in Tab(editor_client, "/admin/catalog/author/?q=Marslund").text
    assert "Marsland, Ilka" in Tab(editor_client, "/admin/catalog/author/?q=+Prof.+Marsland").text


def test_a_rejected_paper_does_not_return_without_its_authors(server):
    follow(server.serve_file("/group.bib", entry(journal="Seasonal Notes", year=2022, doi="10.5555/a")))
    sync()
    inbox.reject(list(Offer.objects.all()), None)
    server.serve_orcid([orcid_work(1, "Kites as Weather Stations", authors=())])
    follow(ORCID_ID, add_member())
    sync()
    assert offered() == {}


@pytest.mark.parametrize("kind", ["file", "orcid"])
def test_a_rejected_paper_does_not_return_with_its_year_corrected(server, kind):
    def serve(year):
        server.serve_orcid([orcid_work(1, "Thaw Sensors", year=year, modified=year)])
        return server.serve_file("/group.bib", entry(f"marsland{year}", year=year)) if kind == "file" else ORCID_ID

    follow(serve(2020), add_member())
    sync()
    inbox.reject([Offer.objects.get()], None)
    serve(2021)
    sync()
    assert offered() == {}


def test_next_years_talk_can_be_accepted_though_this_years_was_rejected(server):
    follow(server.serve_file("/group.bib", entry("talk2020")))
    sync()
    inbox.reject([Offer.objects.get()], None)
    server.serve_file("/group.bib", entry("talk2020") + entry("talk2021", year=2021))
    accept_all()
    assert Paper.objects.get().year == 2021


def test_the_inbox_names_failed_sources_and_the_home_page_counts_afresh(server, add_bibtex, editor_client):
    follow(f"{server.url}/missing.bib")
    sync()
    assert "1 of 1 source could not be checked" in Tab(editor_client, "/admin/inbox/").text
    follow(server.serve_file("/group.bib", entry() + by("b", "Bo Wu")))
    sync()
    imported = add_bibtex(entry())
    assert "1 paper to accept or reject" in Tab(editor_client, "/admin/").text
    assert 'class="badge">2<' in Tab(editor_client, f"/admin/history/{imported.id}/undo/").send().text


def test_a_mistaken_merge_can_be_split_paper_by_paper(add_bibtex, editor_client):
    add_bibtex(by("a", "Ilka Marsland") + by("b", "Inga Marsland") + by("c", "Inga Marsland"))
    merge_authors(ilka := person("Ilka", "Marsland"), [person("Inga", "Marsland")], None)
    for key in "bc":
        split(editor_client, ilka, key)
    add_bibtex(by("d", "Inga Marsland"), "new.bib")
    assert keys_of(inga := person("Inga", "Marsland")) == ["b", "c", "d"]
    assert editor_client.get("/authors/inga-marsland/").url == inga.get_absolute_url()
