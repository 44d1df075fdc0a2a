import hashlib

from msgspec.structs import replace

from catalog.bibliography.interhash import interhash
from catalog.bibliography.names import Byline, Name
from catalog.bibliography.record import Record
from catalog.bibliography.richtext import RichText
from catalog.models import Paper
from catalog.store.reading.records import public_records


def test_the_puma_sample_has_the_hash_that_puma_gave_it(samples):
    (record,) = public_records(Paper.objects.filter(key="conf/europar/DietrichSGS14"))
    assert interhash(replace(record, extras={})) == "60bdb619dd0e977141232c5f839d06d3"


def test_editors_stand_in_and_each_counts_once_by_the_last_word():
    editors = Byline(
        (Name("Arrieta Valdemoro", "Nuria"), Name("Dyke", "Abel", "van"), Name("Dyke", "A."), Name("Moss"))
    )
    record = Record(title=RichText("Über <i>C++</i> 2.0"), editors=editors)
    assert interhash(record) == hashlib.md5("überc20 [a.dyke,moss,n.valdemoro] ".encode()).hexdigest()
