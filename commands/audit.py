"""Checking the record: replay, verify, repair and fairness."""

from collections.abc import Iterator
from typing import Annotated

from commands.framework.options import argument, members, option
from commands.framework.reply import Reply
from commands.framework.session import Session
from commands.framework.terminal import Line, columns
from commands.framework.ways import Managing, Reading, Standalone
from commands.lookup import POINT
from commands.render.entries import change_lines
from ledger import repair as mending
from ledger import verify as auditing
from ledger.campaign import Campaign
from ledger.errors import Refusal, hint
from ledger.game.settings import parse_setting
from ledger.game.words import count
from ledger.health import troubles
from projections import replay as replaying
from projections.lookup import point


@Standalone.command
def replay(
    session: Session,
    to: Annotated[str, option("--to", "POINT", f"Stop here. {POINT}")] = "",
    settings: Annotated[
        list[str] | None, option("--with", "SETTING=VALUE", "What if this had always held?")
    ] = None,
) -> Reply:
    """Replay the campaign from nothing, as it was or under other rules.

    rollbook replay --with newera.practice-difficulty=12
    """
    pairs = [each.partition("=") for each in settings or ()]
    if not all(sign for _, sign, _ in pairs):
        raise Refusal("--with takes SETTING=VALUE.", hint("rules", "show"))
    pinned = dict(parse_setting(name, value) for name, _, value in pairs)
    result = session.use(
        lambda campaign: replaying.replay(
            campaign, point(campaign.timeline, to) if to else None, pinned
        )
    )
    stale = not pinned and not result.same
    if stale:
        session.copy.discard_timeline()
    return Reply(result, _replay_lines(result, bool(pinned)), failed=stale)


@Standalone.command
def verify(session: Session) -> Reply:
    """Check every id, signature, right and roll. It needs no key.

    rollbook verify
    """
    audit = auditing.verify(session.copy)
    findings = [finding._asdict() for finding in audit.findings]
    data = {"ok": audit.ok, "findings": findings, "entries": audit.entries, "digest": audit.digest}
    return Reply(data, _audit_lines(audit), failed=not audit.ok)


@Managing.command
def repair(session: Session) -> Reply:
    """Restore damaged journals, from this machine and from git history.

    rollbook repair
    """

    def mend(campaign: Campaign) -> tuple[mending.Repaired, list[str]]:
        done = mending.repair(campaign)
        session.warn(campaign.warnings)
        return done, list(troubles(campaign, ()))

    done, left = session.copy.use(mend, rootless=True)
    lines = list(_repair_lines(done))
    if left:
        session.warn([*left, "Only another copy can supply that. Sync, or import their bundle."])
    elif not lines:
        lines = ["Nothing needed repair."]
    return Reply(done._asdict(), lines, failed=bool(left))


@Reading.command
def fairness(
    campaign: Campaign,
    who: Annotated[str, argument("WHO", "A member, character or imported roller.", members)] = "",
) -> Reply:
    """Test whether anyone's dice are out of the ordinary.

    rollbook fairness Sam
    """
    from commands.render.chances import fairness_lines
    from projections.fairness import fairness

    tallies = fairness(campaign.timeline, who)
    return Reply(tallies, fairness_lines(tallies))


def _replay_lines(result: replaying.Replayed, what_if: bool) -> Iterator[str | Line]:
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


def _repair_lines(done: mending.Repaired) -> Iterator[str]:
    if done.from_git:
        yield f"Found {count(done.from_git, 'entry')} in git history."
    if done.restored:
        yield f"Wrote {count(done.restored, 'entry')} back."
    if done.cleaned:
        yield f"Cleaned {count(len(done.cleaned), 'file')}."


def _or_none(value: object) -> str:
    return "none" if value is None else str(value)


def _audit_lines(audit: auditing.Audit) -> Iterator[str | Line]:
    for finding in audit.findings:
        where = f" {finding.file}:{finding.line}" if finding.file else ""
        yield Line(
            f"{finding.severity}{where}", "bad" if finding.severity == "fault" else "warning"
        )
        yield f"  {finding.message} {finding.remedy}"
    faults = sum(finding.severity == "fault" for finding in audit.findings)
    notices = len(audit.findings) - faults
    checked = f"Checked {count(audit.entries, 'entry')}"
    yield Line(
        f"{checked}: {count(faults, 'fault')}, {count(notices, 'notice')}.",
        "good" if audit.ok else "bad",
    )
