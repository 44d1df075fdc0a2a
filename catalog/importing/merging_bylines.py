"""Merging two bylines of one paper. A known order outranks a guessed one, and a full name outranks initials."""

from collections import defaultdict

from msgspec.structs import replace

from catalog.bibliography.names import Byline, Name, Order

_CERTAINTY = {Order.UNCERTAIN: 0, Order.RESTORED: 1, Order.KNOWN: 2}


def merge_bylines(old: Byline, new: Byline, *, wins: bool, confirms: bool) -> Byline:
    """Merge an offered byline into the paper's. `wins` says that the source has corrected itself, or is preferred."""
    if not old:
        return new
    # An export repeats the names without their marks or the doubt about their order, which is no correction.
    is_echo = _as_exported(old) == _as_exported(new) and not any(name.has_identifier for name in new)
    wins = wins and not is_echo
    pairs = _paired_positions(old, new)
    certainty = _CERTAINTY[new.order] - _CERTAINTY[old.order]
    is_excerpt = new.and_others and len(pairs) == len(new) < len(old)
    completes = old.and_others and len(pairs) == len(old) < len(new)
    same_order = all(index == other for index, other in pairs.items())
    # `confirms` is false for what may be an export. That shows replaced names, so its order alone must not make it win.
    reorders = certainty > 0 and (confirms or not same_order)
    if not is_excerpt and (completes or reorders or (wins and certainty >= 0)):
        old_at = {other: index for index, other in pairs.items()}
        names = [_merged_name(old.names[old_at[i]], name, wins) if i in old_at else name for i, name in enumerate(new)]
        return replace(new, names=tuple(names))
    names = [_merged_name(name, new.names[pairs[i]], False) if i in pairs else name for i, name in enumerate(old)]
    return replace(old, names=tuple(names))


def _as_exported(byline: Byline) -> tuple[list[tuple[str, bool]], bool]:
    return [(name.inverted, name.is_organisation) for name in byline], byline.and_others


def _paired_positions(old: Byline, new: Byline) -> dict[int, int]:
    """Map the positions in the old byline to those in the new one, for the people who are in both."""
    unpaired = defaultdict(list)
    for index, name in enumerate(new):
        unpaired[name.family_key].append(index)
    pairs: dict[int, int] = {}
    for fits in (lambda one, other: one.key == other.key, Name.could_be):
        for index, name in enumerate(old):
            candidates = unpaired[name.family_key] if index not in pairs else []
            found = next((other for other in candidates if fits(name, new.names[other])), None)
            if found is not None:
                pairs[index] = found
                candidates.remove(found)
    return pairs


def _merged_name(old: Name, new: Name, wins: bool) -> Name:
    if old == new:
        return old
    # "Nuria Arrieta" and "Valdemoro" have a longer given name than "Nuria" and "Arrieta Valdemoro", but say no more.
    gain = 0 if old.key == new.key else len(new.key) - len(old.key) or new.fullness - old.fullness
    if old.is_abbreviated != new.is_abbreviated and old.key != new.key:
        gain = 1 if old.is_abbreviated else -1
    spelling = new if gain > 0 or (wins and not (new.is_abbreviated and gain < 0)) else old
    return replace(
        spelling,
        equal_contribution=new.equal_contribution or (old.equal_contribution and not wins),
        orcid=new.orcid if wins and new.orcid else old.orcid or new.orcid,
        dblp_pid=new.dblp_pid if wins and new.dblp_pid else old.dblp_pid or new.dblp_pid,
        homonym=new.homonym if wins and new.homonym else old.homonym or new.homonym,
    )
