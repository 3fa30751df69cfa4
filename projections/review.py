"""What awaits a GM: outcomes that a merge changed, concerns, and open disputes."""

from collections.abc import Iterator

from msgspec.structs import replace

from ledger.history.entry import SHORT
from ledger.history.graph import Node, ancestors
from ledger.storage.index import CURRENT, MENTIONING
from ledger.storage.timeline import Timeline
from projections.contrast import contrast
from projections.entries import EntryView, Judged, judged

_LOOK_BACK = 20  # entries

_CHANGED = f"""
    SELECT entry FROM verdicts
    WHERE status IN ('rejudged', 'refused', 'undone') AND (status != 'undone' OR answer != '')
    AND outcome IS NOT (
        SELECT accepted FROM standings WHERE entry = verdicts.entry ORDER BY place DESC LIMIT 1
    )
    AND (SELECT member FROM places WHERE place = verdicts.place) != '' AND {CURRENT}
    ORDER BY place
"""
_CONCERNS = """
    SELECT entry, text FROM concerns
    WHERE NOT EXISTS (SELECT 1 FROM standings WHERE entry = concerns.entry AND by_gm)
"""
_DISPUTED = """
    SELECT json_extract(CAST(body AS TEXT), '$.command.entry') AS about, id
    FROM places JOIN entries USING (arrival)
    WHERE kind = 'dispute'
    AND NOT EXISTS (SELECT 1 FROM verdicts WHERE entry = id AND status != 'kept')
    AND NOT EXISTS (SELECT 1 FROM standings WHERE entry = about AND place > places.place AND direct)
    ORDER BY place
"""


def changed(timeline: Timeline) -> list[str]:
    """Members' entries whose present outcome no GM has ruled on."""
    return [id for (id,) in timeline.query(_CHANGED)]


def open_disputes(timeline: Timeline) -> list[tuple[str, str]]:
    """Each disputed entry with its dispute."""
    return list(timeline.query(_DISPUTED))


def awaiting(timeline: Timeline) -> set[str]:
    noted = (*timeline.query(_CONCERNS), *open_disputes(timeline))
    return {*changed(timeline), *(id for id, _ in noted)}


def two_tries(timeline: Timeline, id: str) -> tuple[str, str] | None:
    """If an entry is one of two tries by a member: the one that stands, and the other."""
    return next((pair for pair in _tries(timeline, changed(timeline)) if id in pair), None)


def review(timeline: Timeline) -> list[EntryView]:
    reasons = {id: [_why_changed(Judged.of(timeline, id))] for id in changed(timeline)}
    for pair in _tries(timeline, list(reasons)):
        one, other = (Judged.of(timeline, id) for id in pair)
        for each, rival in ((one, other), (other, one)):
            reasons.setdefault(each.node.id, []).insert(0, _two_tries_text(each, rival))
    for id, text in timeline.query(_CONCERNS):
        reasons.setdefault(id, []).append(text)
    for about, id in open_disputes(timeline):
        dispute = Judged.of(timeline, id)
        said = getattr(dispute.command, "reason", "")
        reasons.setdefault(about, []).append(f"Disputed by {dispute.author} ({id[:SHORT]}): {said}")
    entries = sorted((Judged.of(timeline, id) for id in reasons), key=lambda each: each.node.place)
    return [replace(each.view(), reason=" ".join(reasons[each.node.id])) for each in entries]


def _why_changed(each: Judged) -> str:
    if each.status == "undone":
        return "A sealed action was undone."
    if each.verdict and each.verdict.reason:
        return f"Refused: {each.verdict.reason}"
    recorded, now = contrast(each.as_recorded(), each)
    return f"Rejudged. It recorded: {recorded}. Now: {now}."


def _tries(timeline: Timeline, changed: list[str]) -> Iterator[tuple[str, str]]:
    """Pairs each changed roll with one by the same member and character that it knew nothing of."""
    paired: set[str] = set()
    for each in (Judged.of(timeline, id) for id in changed):
        node, dice = each.node, each.entry.dice
        if not (dice and each.command and each.command.under and each.command.characters()):
            continue
        where = f"{MENTIONING} AND +place < ? AND member = ? ORDER BY place DESC LIMIT {_LOOK_BACK}"
        earlier = judged(timeline, where, each.command.characters()[0], node.place, node.member)
        rivals = (r for r in earlier if r.command and r.command.under == each.command.under)
        rival = next((r for r in rivals if r.entry.dice and r.effects), None)
        if rival and rival.node.id not in paired and not _had_seen(timeline, node, rival.node):
            paired.add(rival.node.id)
            yield rival.node.id, node.id


def _had_seen(timeline: Timeline, node: Node, earlier: Node) -> bool:
    def deep_enough(id: str) -> Node | None:
        found = timeline.node(id)
        return found if found and found.depth >= earlier.depth else None

    return any(each.id == earlier.id for each in ancestors(node, deep_enough))


def _two_tries_text(each: Judged, rival: Judged) -> str:
    time = each.entry.time[:19].replace("T", " ")
    return (
        f"One of two tries by {each.author}, from copies that had not seen each other. This one "
        f"is dated {time}, and the other is {rival.node.id[:SHORT]}."
    )
