from tests.processes import Installation


def test_a_language_can_be_chosen(tmp_path):
    shelf = Installation.with_catalogue(tmp_path, PUBSHELF_LANGUAGE="de")
    assert shelf.python("from django.utils.translation import gettext; print(gettext('March'))") == "März"
