"""Two bylines of one paper. A known order outranks a guessed one, and a full name outranks initials."""

from collections import defaultdict

from msgspec.structs import replace

from catalog.bibliography.names import Byline, Name, Order

_CERTAINTY = {Order.UNCERTAIN: 0, Order.RESTORED: 1, Order.KNOWN: 2}


def merge_bylines(ours: Byline, theirs: Byline, *, wins: bool, confirms: bool) -> Byline:
    """`wins` where the source has corrected itself. It `confirms` a guessed order unless it may be echoing it."""
    if not ours:
        return theirs
    # The same names without their marks or the doubt about their order, as an export has them, correct nothing.
    is_echo = _as_exported(ours) == _as_exported(theirs) and not any(name.has_identifier for name in theirs)
    wins = wins and not is_echo
    pairs = _pair(ours, theirs)
    certainty = _CERTAINTY[theirs.order] - _CERTAINTY[ours.order]
    is_excerpt = theirs.and_others and len(pairs) == len(theirs) < len(ours)
    completes = ours.and_others and len(pairs) == len(ours) < len(theirs)
    same_order = all(index == other for index, other in pairs.items())
    # An export shows replaced names, so a byline that may be one must not replace another for its order alone.
    reorders = certainty > 0 and (confirms or not same_order)
    if not is_excerpt and (completes or reorders or (wins and certainty >= 0)):
        back = {other: index for index, other in pairs.items()}
        names = [_best(ours.names[back[i]], name, wins) if i in back else name for i, name in enumerate(theirs)]
        return replace(theirs, names=tuple(names))
    names = [_best(name, theirs.names[pairs[i]], False) if i in pairs else name for i, name in enumerate(ours)]
    return replace(ours, names=tuple(names))


def _as_exported(byline: Byline) -> tuple[list[tuple[str, bool]], bool]:
    return [(name.inverted, name.is_organisation) for name in byline], byline.and_others


def _pair(ours: Byline, theirs: Byline) -> dict[int, int]:
    """Our positions to theirs, for the people who are in both."""
    waiting = defaultdict(list)
    for index, name in enumerate(theirs):
        waiting[name.family_key].append(index)
    pairs: dict[int, int] = {}
    for fits in (lambda one, other: one.key == other.key, Name.could_be):
        for index, name in enumerate(ours):
            candidates = waiting[name.family_key] if index not in pairs else []
            found = next((other for other in candidates if fits(name, theirs.names[other])), None)
            if found is not None:
                pairs[index] = found
                candidates.remove(found)
    return pairs


def _best(ours: Name, theirs: Name, wins: bool) -> Name:
    if ours == theirs:
        return ours
    # "Nuria Arrieta" and "Valdemoro" have a longer given name than "Nuria" and "Arrieta Valdemoro", but say no more.
    gain = 0 if ours.key == theirs.key else len(theirs.key) - len(ours.key) or theirs.fullness - ours.fullness
    if ours.is_abbreviated != theirs.is_abbreviated and ours.key != theirs.key:
        gain = 1 if ours.is_abbreviated else -1
    spelling = theirs if gain > 0 or (wins and not (theirs.is_abbreviated and gain < 0)) else ours
    return replace(
        spelling,
        equal_contribution=theirs.equal_contribution or (ours.equal_contribution and not wins),
        orcid=theirs.orcid if wins and theirs.orcid else ours.orcid or theirs.orcid,
        dblp_pid=theirs.dblp_pid if wins and theirs.dblp_pid else ours.dblp_pid or theirs.dblp_pid,
        homonym=theirs.homonym if wins and theirs.homonym else ours.homonym or theirs.homonym,
    )
