"""Undo, redo, disputes, and a GM's rulings."""

from collections.abc import Iterator
from typing import Annotated

import msgspec
import typer

from commands.framework.options import Entry, argument, flag, option
from commands.framework.pen import Pen
from commands.framework.reply import Reply
from commands.framework.terminal import Line, to_type
from commands.framework.ways import Reading
from commands.framework.writing import Writing
from commands.readers.assignments import read_assignments
from commands.render.entries import brief_line, change_lines, entry_lines
from ledger import overruling
from ledger.campaign import Campaign
from ledger.errors import Refusal, hint
from ledger.game.dice import parse_faces
from ledger.game.keys import CHARACTER_FIELDS, TRAINER_FIELDS
from ledger.game.words import count
from ledger.history.entry import SHORT
from ledger.history.rulings import Accept, Dismiss, Dispute, Keep, Redo, Ruling, Undo
from ledger.history.verdict import Change
from ledger.undoing import LastCommand, last_command, last_undone
from projections import review as docket
from projections.changes import change_views
from projections.entries import EntryView, Judged, view_of
from projections.lookup import entry_named

ENTRIES_SHOWN = 10
Latest = Annotated[str, argument("ENTRY", "An entry's id. Without it, your latest command.")]
KeepLater = Annotated[bool, flag("--keep-later", "GM: leave later outcomes as they are.")]


@Writing.command
def undo(pen: Pen, entry: Latest = "", keep_later: KeepLater = False) -> Reply:
    """Take back your last command, or any entry. Both stay in the log.

    rollbook undo 7be1a4c2
    """
    last = LastCommand((_id(pen, entry),), []) if entry else None
    pen.stop_if_rehearsing()
    ids, lasting, doubt = last or last_command(pen.campaign)
    if doubt:
        pen.session.confirm(f"{doubt} This would take back:", [brief_line(pen.view(ids[-1]))])
    if pen.campaign.timeline.standing(ids[0]).undone:
        raise Refusal(f"{ids[0][:SHORT]} is already undone.", hint("redo", ids[0][:SHORT]))
    reply = _rule(pen, Undo(entries=ids), keep_later)
    stay = "; ".join(pen.view(node.id).summary for node in reversed(lasting[-ENTRIES_SHOWN:]))
    more = f"; and {len(lasting) - ENTRIES_SHOWN:,} more" if len(lasting) > ENTRIES_SHOWN else ""
    return reply._replace(remark=stay and f"These cannot be undone, and stay: {stay}{more}.")


@Writing.command
def redo(pen: Pen, entry: Latest = "", keep_later: KeepLater = False) -> Reply:
    """Bring back what was undone, with its own dice.

    rollbook redo
    """
    named = (_id(pen, entry),) if entry else ()
    pen.stop_if_rehearsing()
    ids = named or last_undone(pen.campaign)
    if not pen.campaign.timeline.standing(ids[0]).undone:
        raise Refusal(f"{ids[0][:SHORT]} is not undone.", hint("why", ids[0][:SHORT]))
    return _rule(pen, Redo(entries=ids), keep_later)


@Writing.command
def dispute(
    pen: Pen, entry: Entry, reason: Annotated[list[str], argument("REASON", "What is wrong.")]
) -> Reply:
    """Ask a GM to rule on an entry.

    rollbook dispute 7be1a4c2 "I rolled 17, not 7"
    """
    id = pen.order(Dispute(_id(pen, entry), " ".join(reason)))
    return pen.reply(id, "It stays in rollbook review until a GM rules on it.")


@Reading.command
def review(campaign: Campaign) -> Reply:
    """List what awaits a GM's ruling: disputes, and changed outcomes.

    rollbook review
    """
    views = docket.review(campaign.timeline)

    def lines() -> Iterator[str | Line]:
        for view in views:
            yield brief_line(view, indent=0)
            yield Line(f"{'':{SHORT}}  {view.reason}", "warning")
        if not views:
            yield "Nothing awaits a ruling."
            return
        first = views[0].id[:SHORT]
        if not campaign.is_gm:
            yield from ["", "A GM rules on these. To look into one:"]
            yield to_type(hint("why", first))
        elif tries := docket.two_tries(campaign.timeline, views[0].id):
            standing, refused = tries[0][:SHORT], tries[1][:SHORT]
            yield ""
            yield f"Ask which try came first. If it was {refused}, take back the other:"
            yield to_type(hint("undo", standing))
        else:
            disputed = views[0].id in dict(docket.open_disputes(campaign.timeline))
            settled = disputed and views[0].status == "applied"
            yield from [
                "",
                "Look into one, then undo, amend, keep or accept it, or dismiss its dispute:",
            ]
            yield to_type(hint("why", first))
            yield to_type(hint("ruling", "dismiss" if settled else "accept", first))

    return Reply(views, lines())


@Writing.command
def amend(
    pen: Pen,
    entry: Entry,
    values: Annotated[list[str] | None, argument("KEY=VALUE", "The right sheet values.")] = None,
    dice: Annotated[str | None, option("--dice", "FACES", "The right faces, in order.")] = None,
    keep_later: KeepLater = False,
) -> Reply:
    """Rule that an entry had other dice, or other sheet values.

    rollbook ruling amend 7be1a4c2 --dice 17
    """
    if dice is None and not values:
        raise typer.BadParameter("say what it should have been, with --dice or KEY=VALUE.")
    campaign, node = pen.campaign, entry_named(pen.campaign.timeline, entry)
    pen.stop_if_rehearsing()
    then = campaign.timeline.state_before(node.place + 1).game
    who = getattr(Judged.of(campaign.timeline, node.id).command, "who", "")
    added = next(campaign.timeline.about(who), node)  # it may have been undone, or removed
    fields = TRAINER_FIELDS if added.kind == "add-trainer" else CHARACTER_FIELDS
    now = then.characters[who].time(then.now) if who in then.characters else then.now.clock.time
    assignments = read_assignments(then, values, fields, now)
    faces = None if dice is None else parse_faces(dice)
    return _rule(pen, overruling.amendment(campaign, node, faces, *assignments), keep_later)


@Writing.command
def keep(pen: Pen, entry: Entry, keep_later: KeepLater = False) -> Reply:
    """Rule that an entry stands as it was recorded.

    rollbook ruling keep 7be1a4c2
    """
    return _rule(pen, Keep(entries=(_id(pen, entry),)), keep_later)


@Writing.command
def accept(pen: Pen, entry: Entry, keep_later: KeepLater = False) -> Reply:
    """Rule that an entry's new outcome stands.

    rollbook ruling accept 7be1a4c2
    """
    return _rule(pen, Accept(entries=(_id(pen, entry),)), keep_later)


@Writing.command
def dismiss(pen: Pen, entry: Entry) -> Reply:
    """Close the disputes on an entry, and change nothing.

    rollbook ruling dismiss 7be1a4c2
    """
    id, disputes = _id(pen, entry), docket.open_disputes(pen.campaign.timeline)
    for about, dispute in disputes:
        if id in (about, dispute):
            return _rule(pen, Dismiss(entries=(about,)), keep_later=False)
    raise Refusal(f"{id[:SHORT]} has no open dispute.", hint("review"))


def _id(pen: Pen, prefix: str) -> str:
    return entry_named(pen.campaign.timeline, prefix).id


def _rule(pen: Pen, ruling: Ruling, keep_later: bool) -> Reply:
    pen.stop_if_rehearsing()
    timeline = pen.campaign.timeline

    def confirm(changes: list[Change]) -> None:
        pen.session.confirm(
            f"This changes {count(len(changes), 'later outcome')}, as listed. "
            "With --keep-later, they would stay as they are.",
            change_lines(change_views(timeline, changes), len(changes)),
        )

    id, later, moved = overruling.rule(pen.campaign, ruling, confirm, keep_later, pen.note)
    view, changes = pen.view(id), [] if keep_later else change_views(timeline, later)
    targets = [view_of(timeline, each) for each in ruling.entries[:ENTRIES_SHOWN]]
    lines = [*entry_lines(view), *_target_lines(targets, len(ruling.entries))]
    if changes:
        lines += [
            Line("Later outcomes that changed:", "warning"),
            *change_lines(changes, len(later)),
        ]
    elif later:
        lines.append(f"Kept as they were: {count(len(later), 'later outcome')}.")
        verdicts = (timeline.verdict(each.entry) for each in later)
        short = (v for v in verdicts if v and v.reason)
        lines += (Line(f"  {v.entry[:SHORT]}  {v.reason}", "warning", 12) for v in short)
    if moved:
        lines.append(
            f"Moved to another game time, with the same outcome: {count(moved, 'action')}."
        )
    counts = {"kept" if keep_later else "changed": len(later)}
    return Reply(msgspec.to_builtins(view) | counts | {"changes": changes}, lines)


def _target_lines(targets: list[EntryView], total: int) -> Iterator[str | Line]:
    yield from (brief_line(target)._replace(style="") for target in targets)
    if total > len(targets):
        yield f"  and {total - len(targets):,} more."
    if total == 1 and targets[0].status == "rejudged":
        yield from (Line(f"  {line}", hang=4) for line in targets[0].working)
