"""Preprint servers, by the names that exporters give them in place of a journal."""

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
}
_PATTERNS = {
    name: re.compile(rf"(?:(?:e-?|pre)print:? )?(?:{start})", re.IGNORECASE) for name, start in _SERVERS.items()
}


@lru_cache(maxsize=4096)
def preprint_server(container: str) -> str:
    """Return the usual name of the preprint server that a container title names, or else an empty string."""
    return next((name for name, pattern in _PATTERNS.items() if pattern.match(container)), "")
