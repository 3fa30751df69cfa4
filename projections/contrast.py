"""Two outcomes of one entry, in words that show how they differ."""

from projections.entries import EFFECTIVE, EntryView, Judged


def outcome_text(view: EntryView) -> str:
    """An outcome in a few words, with enough numbers to tell it from most that are like it."""
    sums = f" ({view.total} against {view.difficulty})" if view.difficulty is not None else ""
    return (view.gist + sums) or " ".join(view.working.effects).rstrip(".") or "done"


def contrast(one: Judged, other: Judged) -> tuple[str, str]:
    texts = outcome_text(one.view()), outcome_text(other.view())
    if texts[0] != texts[1]:
        return texts
    first, second = _details(one), _details(other)
    ours, theirs = ([d for d in a if d not in b] for a, b in ((first, second), (second, first)))
    return "; ".join([texts[0], *ours]), "; ".join([texts[1], *theirs])


def without_effect(each: Judged) -> str:
    """What to say of an entry in place of its outcome, if it has none."""
    if each.verdict is None or each.status in EFFECTIVE:
        return ""
    return each.status + (f": {each.verdict.reason.rstrip('.')}" if each.verdict.reason else "")


def _details(each: Judged) -> list[str]:
    story = each.story()
    sums = (
        " = ".join(str(part) for part in row[1:3] if part not in ("", None)) for row in story.sums
    )
    remark = each.verdict.reason if each.verdict and each.status == "kept" else ""
    parts = (story.when and f"at {story.when}", *sums, *story.effects, remark)
    return [part.rstrip(".") for part in parts if part]
