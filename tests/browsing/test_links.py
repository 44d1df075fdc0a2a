from catalog.bibliography.links import Link, LinkKind
from catalog.bibliography.record import Record
from catalog.bibliography.richtext import RichText
from catalog.browsing.display.links import links_of


def test_a_stored_web_link_to_a_pdf_is_labelled_as_one():
    links = (Link(LinkKind.WEB, "https://example.org/"), Link(LinkKind.WEB, "https://example.org/thaw.pdf"))
    labelled = links_of(Record(title=RichText("Thaw"), links=links), [])
    assert [(link.label, link.url) for link in labelled] == [("PDF", links[1].url), ("Web page", links[0].url)]
