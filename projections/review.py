"""What awaits a GM: outcomes that a merge changed, and open disputes."""

from msgspec.structs import replace

from ledger.history.entry import SHORT
from ledger.storage.index import CURRENT
from ledger.storage.timeline import Timeline
from projections.entries import EntryView, Judged

_CHANGED = f"""
    SELECT entry FROM verdicts
    WHERE status IN ('rejudged', 'refused', 'undone') AND (status != 'undone' OR answer != '')
    AND outcome IS NOT (
        SELECT accepted FROM standings WHERE entry = verdicts.entry ORDER BY place DESC LIMIT 1
    )
    AND (SELECT member FROM places WHERE place = verdicts.place) != '' AND {CURRENT}
    ORDER BY place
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
    return {*changed(timeline), *(about for about, _ in open_disputes(timeline))}


def review(timeline: Timeline) -> list[EntryView]:
    reasons = {id: [_why_changed(Judged.of(timeline, id))] for id in changed(timeline)}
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
    recorded = each.as_recorded().view()
    return f"Rejudged. It recorded: {outcome_text(recorded)}."


def outcome_text(view: EntryView) -> str:
    """An outcome in a few words, with enough numbers to tell it from one like it."""
    sums = f" ({view.total} against {view.difficulty})" if view.difficulty is not None else ""
    return (view.gist + sums) or " ".join(view.working).rstrip(".") or "done"
