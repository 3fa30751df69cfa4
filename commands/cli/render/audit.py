"""What replay, verify and repair found."""

from collections.abc import Iterator

from commands.cli.command_lines import said
from commands.cli.render.entries import change_lines
from commands.cli.terminal import Line, columns
from ledger.game.words import count
from ledger.repair import Repaired
from ledger.verify import Audit
from projections.replay import Replayed


def replay_lines(result: Replayed, what_if: bool) -> Iterator[str | Line]:
    statuses = ", ".join(f"{n:,} {status}" for status, n in result.statuses.items())
    yield f"Replayed {count(result.entries, 'entry')} from nothing: {statuses}."
    if not what_if:
        yield f"Digest {result.digest}"
        if result.same:
            yield Line("It reached the same state as the cached sheets.", "good")
        else:
            yield Line("The cached sheets differed. They will be rebuilt from this replay.", "bad")
        return
    if result.changes:
        yield Line(f"{count(result.changed, 'outcome')} would change:", "bold")
        yield from change_lines(result.changes, result.changed)
    yield Line(
        "The sheets would differ:" if result.differences else "No sheet would differ.", "bold"
    )
    yield from columns(
        (each.character, each.key, " → ".join(map(_or_none, (each.before, each.after))))
        for each in result.differences
    )
    yield "Nothing was written."


def repair_lines(done: Repaired) -> Iterator[str]:
    if done.from_git:
        yield f"Found {count(done.from_git, 'entry')} in git history."
    if done.restored:
        yield f"Wrote {count(done.restored, 'entry')} back."
    if done.cleaned:
        yield f"Cleaned {count(len(done.cleaned), 'file')}."


def audit_lines(audit: Audit) -> Iterator[str | Line]:
    for finding in audit.findings:
        where = f" {finding.file}:{finding.line}" if finding.file else ""
        yield Line(
            f"{finding.severity}{where}", "bad" if finding.severity == "fault" else "warning"
        )
        yield f"  {finding.message} {said(finding.remedy)}"
    faults = sum(finding.severity == "fault" for finding in audit.findings)
    notices = len(audit.findings) - faults
    checked = f"Checked {count(audit.entries, 'entry')}"
    yield Line(
        f"{checked}: {count(faults, 'fault')}, {count(notices, 'notice')}.",
        "good" if audit.ok else "bad",
    )


def _or_none(value: object) -> str:
    return "none" if value is None else str(value)
