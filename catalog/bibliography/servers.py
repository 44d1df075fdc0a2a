"""Preprint servers, by their DOIs and by the names that exporters give them in place of a journal."""

import re
from functools import lru_cache

_SERVERS = {
    "arXiv": r"arxiv|corr\b|computing research repository",
    "bioRxiv": r"biorxiv",
    "medRxiv": r"medrxiv",
    "ChemRxiv": r"chemrxiv",
    "PsyArXiv": r"psyarxiv",
    "SocArXiv": r"socarxiv",
    "EarthArXiv": r"eartharxiv",
    "TechRxiv": r"techrxiv",
    "ECCC": r"eccc\b|electron(?:ic|\.)? colloq",
    "Cryptology ePrint Archive": r"(?:iacr )?cryptol(?:ogy|\.)? eprint",
    "SSRN": r"(?:available at )?ssrn",
    "Research Square": r"research square",
    "OSF Preprints": r"osf preprints",
    "PeerJ Preprints": r"peerj prepr",
    "Preprints.org": r"preprints\.org",
    "Authorea": r"authorea",
    "ESS Open Archive": r"ess open archive|essoar",
    "JMIR Preprints": r"jmir preprints",
    "SciELO Preprints": r"scielo preprints",
    **{name: rf"{name}\b" for name in ("EcoEvoRxiv", "EdArXiv", "engrXiv", "MetaArXiv", "Jxiv", "EGUsphere")},
}
# Cold Spring Harbor's journals share the prefix 10.1101, but their DOIs go on with letters.
_OPEN_RXIV = r"(?:1101|64898)/(?:\d{4}\.\d\d\.\d\d\.)?"
_DOIS = {
    "arXiv": r"48550/arxiv",
    "bioRxiv": _OPEN_RXIV + r"\d{6}(?!\d)",
    "medRxiv": _OPEN_RXIV + r"\d{8}(?!\d)",
    "ChemRxiv": r"26434/",
    "PsyArXiv": r"31234/",
    "SocArXiv": r"31235/",
    "EarthArXiv": r"31223/",
    "EcoEvoRxiv": r"32942/",
    "EdArXiv": r"35542/",
    "engrXiv": r"31224/",
    "MetaArXiv": r"31222/",
    "TechRxiv": r"36227/",
    "Jxiv": r"51094/",
    "SSRN": r"2139/ssrn",
    "Research Square": r"21203/rs\.",
    "OSF Preprints": r"31219/",
    "PeerJ Preprints": r"7287/peerj\.preprints",
    "Preprints.org": r"20944/preprints",
    "Authorea": r"22541/au\.",
    "ESS Open Archive": r"(?:22541|1002)/essoar",
    "EGUsphere": r"5194/egusphere-\d",  # With "egu" in place of the year, it is an abstract for a meeting.
    "JMIR Preprints": r"2196/preprints",
    "SciELO Preprints": r"1590/scielopreprints",
}
_DOI_PATTERNS = {name: re.compile(rf"10\.{start}", re.IGNORECASE) for name, start in _DOIS.items()}
_PATTERNS = {
    name: re.compile(rf"(?:(?:e-?|pre)print:? )?(?:{start})", re.IGNORECASE) for name, start in _SERVERS.items()
}


@lru_cache(maxsize=4096)
def preprint_server(container: str) -> str:
    """Return the usual name of the preprint server that a container title names, or else an empty string."""
    return next((name for name, pattern in _PATTERNS.items() if pattern.match(container)), "")


def server_of_doi(doi: str) -> str:
    """Return the name of the preprint server that issued a DOI, or else an empty string."""
    return next((name for name, pattern in _DOI_PATTERNS.items() if pattern.match(doi)), "")
