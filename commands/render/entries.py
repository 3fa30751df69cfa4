"""Entries: in full with their working, on one line each, and as changes of outcome."""

from collections.abc import Iterable, Iterator, Sequence

from commands.framework.terminal import WIDTH, Line, Style, printable
from ledger.history.entry import SHORT
from projections.changes import ChangeView
from projections.entries import ROUTINE, EntryView

CHANGES_SHOWN = 30
_STYLES: dict[str, Style] = {"undone": "dim", "refused": "bad", "rejudged": "warning"}


def entry_lines(view: EntryView) -> Iterator[str | Line]:
    summary = printable(view.summary)
    stamp = " · ".join(filter(None, [view.game_time, view.id[:SHORT]]))
    gap = max(2, WIDTH - 4 - len(summary) - len(stamp))
    yield Line(f"{summary}{' ' * gap}{stamp}", "bold", hang=2)
    for line in view.working:
        # The working's sums hang from their second column.
        yield Line(f"  {line}", _outcome_style(line), hang=14 if "  " in line else 2)
    if view.note:
        yield f"  Note: {view.note}"
    if standing := standing_of(view):
        yield Line(f"  {standing}", "warning")


def standing_of(view: EntryView) -> str:
    """What there is to say of an entry that did not simply happen."""
    match view.status:
        case "pending":
            return "Sealed: it is rolled when the GM next syncs after you do."
        case "refused":
            return f"Refused, so it has no effect. {view.reason}"
        case "undone":
            return "Undone, so it has no effect."
        case "rejudged":
            return "Rejudged: this is its outcome now, not the one that it recorded."
        case "kept":
            return f"Kept by a GM's ruling. {view.reason}".strip()
    return "Late: it counts under the clock or turn that its author had seen." if view.late else ""


def brief(view: EntryView) -> str:
    """All that matters of an entry, in a sentence."""
    outcome = f": {view.gist}" if view.gist else "".join(f". {line}" for line in view.working)
    tags = list(dict.fromkeys(die.source for die in view.dice))
    if view.late:
        tags.append("late")
    if view.status != "applied":
        tags.append(view.status)
    tagged = f" [{', '.join(tags)}]" if tags else ""
    tagged += f" {view.reason}" if view.status == "kept" and view.reason else ""
    return view.summary + outcome + tagged + (f" ({view.note})" if view.note else "")


def brief_line(view: EntryView, indent: int = 2) -> Line:
    text = f"{' ' * indent}{view.id[:SHORT]}  {brief(view)}"
    style = _STYLES.get(view.status, "dim" if view.type in ROUTINE else "")
    return Line(text, style, hang=indent + SHORT + 2)


def log_lines(views: Iterable[EntryView]) -> Iterator[str | Line]:
    heading = ""
    for view in views:
        if heading != (heading := f"{view.time[:10]}, entered by {view.author}"):
            yield Line(heading, "bold")
        yield brief_line(view)
    if not heading:
        yield "No entry matches."


def change_lines(changes: Sequence[ChangeView], total: int = 0) -> Iterator[str | Line]:
    """`total` is how many there are, if `changes` may be just the first of them."""
    for change in changes[:CHANGES_SHOWN]:
        yield Line(f"  {change.id[:SHORT]}  {change.summary}", hang=12)
        yield Line(f"{'was':>10}  {change.before}", hang=12)
        yield Line(f"{'now':>10}  {change.after}", hang=12)
    if (more := (total or len(changes)) - CHANGES_SHOWN) > 0:
        yield f"  and {more:,} more."


def _outcome_style(line: str) -> Style:
    last = line.rpartition("  ")[2].lower() if "  " in line else ""
    if last.endswith(("success", "passed")):
        return "good"
    return "bad" if last.endswith(("failure", "missed")) else ""
