"""Each part is a function from a Bench to its figures. To add one, write it here and give it a row."""

from . import commands, crowd, endpoints, review, site, yardsticks

# In this order. The first fills the catalogue and always runs; the last adds to it.
PARTS = {
    "import": commands.first_import,
    "reimport": commands.second_import,
    "reading": yardsticks.reading,
    "bibtexparser": yardsticks.bibtexparser,
    "pandoc": yardsticks.pandoc,
    "export": commands.export,
    "backup": commands.backup,
    "build": commands.build,
    "pages": site.pages,
    "crawl": crowd.crawlers,
    "sparql": endpoints.sparql,
    "reports": endpoints.reports,
    "admin": site.admin,
    "review": review.answers,
    "crowd": crowd.readers_during_import,
}
