"""Sheets, the log, and the reasons behind both."""

from pathlib import Path
from typing import Annotated

import typer

from commands.framework.options import argument, characters, flag, members, option, skills
from commands.framework.outputs import write_lines
from commands.framework.reply import Reply
from commands.framework.session import Session
from commands.framework.terminal import Lines, printable
from commands.framework.ways import Listing, Reading
from commands.render.entries import log_lines
from commands.render.sheets import sheet_lines, sheets_lines
from ledger.campaign import Campaign
from ledger.errors import Refusal, hint
from ledger.game.keys import key_named
from ledger.game.names import fold
from ledger.game.skills import skill_named
from ledger.game.state import Character, Game
from ledger.secrecy import with_rows_read
from projections import log as history
from projections.lookup import entry_named, game_time, place_of, point
from projections.past import game_at
from projections.sheet import sheet_of, sheets_of

Anyone = Annotated[str, argument("WHO", "A character. Without it, everyone.", characters)]
POINT = 'An entry, a mark, a date such as 2027-03-01, or a game time such as "day 12".'


@Reading.command
def show(
    campaign: Campaign,
    who: Anyone = "",
    at: Annotated[str, option("--at", "POINT", POINT)] = "",
    as_known: Annotated[bool, flag("--as-known", "Leave out rulings made since.")] = False,
) -> Reply:
    """Show character sheets, now or as they once were.

    rollbook show Mira --at "day 12"
    """
    timeline, game = campaign.timeline, campaign.game
    if at:
        game = game_at(timeline, point(timeline, at), as_known=as_known)
    game = with_rows_read(campaign, game)
    if not who:
        sheets = sheets_of(game)
        return Reply(sheets, sheets_lines(sheets, campaign.is_gm))
    sheet = sheet_of(game, _then(campaign.game, game, who))
    return Reply(sheet, sheet_lines(sheet))


@Listing.command
def log(
    session: Session,
    who: Anyone = "",
    kind: Annotated[
        str,
        option("--type", "EVENT", "Such as skill-increased or train.", lambda game: history.TYPES),
    ] = "",
    skill: Annotated[str, option("--skill", "SKILL", "About this skill.", skills)] = "",
    face: Annotated[int | None, option("--face", "N", "With a die that showed this.")] = None,
    grep: Annotated[str, option("--grep", "TEXT", "With this in a name, note or text.")] = "",
    by: Annotated[str, option("--by", "MEMBER", "Entered or rolled by them.", members)] = "",
    since: Annotated[str, option("--since", "POINT", POINT)] = "",
    last: Annotated[int | None, option("-n", "N", "Only the last N. With no filter: 20.")] = None,
    everything: Annotated[bool, flag("--all", "All that match.")] = False,
    csv: Annotated[bool, flag("--csv", "For a spreadsheet.")] = False,
    markdown: Annotated[bool, flag("--markdown", "For pasting into Discord.")] = False,
    out: Annotated[Path | None, option("--out", "FILE", "Write it to this new file.")] = None,
) -> Reply:
    """List what happened, oldest first.

    rollbook log Mira --face 7 --since 2027-03-01
    """
    if csv and markdown:
        raise typer.BadParameter("give --csv or --markdown, not both.")
    if last is not None and (everything or not 0 <= last < 2**31):
        raise typer.BadParameter("give -n with a count of entries, or --all.")
    game, timeline = session.campaign.game, session.campaign.timeline
    time = game_time(timeline, since)
    wanted = history.Filter(
        who=who and game.character_named(who).id,
        type=kind and history.type_named(kind),
        skill=skill and _skill(game, skill),
        face=face,
        grep=grep,
        by=by and game.member_named(by),
        since=place_of(timeline, since, since=True) if since and time is None else 0,
        since_time=time,
    )
    if last is None and not (everything or since or wanted != history.Filter()):
        last = 20
    found, remark = history.log(timeline, wanted, None if last is None else last + 1), ""
    if last is not None and len(latest := list(found)) > last:
        found = iter(latest[1:])
        remark = f"These are only the last {last:,}. For the earlier ones too, give --all."
    elif last is not None:
        found = iter(latest)
    views = (each.view() for each in found)
    lines: Lines = log_lines(views)
    if csv or markdown:
        from commands.render.formats import csv_lines, markdown_lines

        lines = csv_lines(views) if csv else markdown_lines(views)
    if out:
        write_lines(session, out, (printable(x if isinstance(x, str) else x.text) for x in lines))
        return Reply({"file": str(out)}, [f"Wrote {out}."], remark=remark)
    return Reply(views, lines, remark=remark)


@Reading.command
def why(
    campaign: Campaign,
    subject: Annotated[str, argument("ENTRY|WHO", "An entry's id, or a character.", characters)],
    key: Annotated[str, argument("KEY", "With a character: a sheet key.", skills)] = "",
) -> Reply:
    """Explain an entry, or every change to one value on a sheet.

    rollbook why Mira athletics.points
    """
    from commands.render.reasons import derivation_lines, explanation_lines
    from projections.why import why
    from projections.why_value import why_value

    game = campaign.game
    if key:
        derivation = why_value(
            campaign.timeline, game.character_named(subject), key_named(game, key)
        )
        return Reply(derivation, derivation_lines(derivation))
    try:
        node = entry_named(campaign.timeline, subject)
    except Refusal:
        if fold(subject) in map(fold, characters(game)):
            reason = "Say which value to explain, such as money or athletics."
            raise Refusal(reason, hint("why", subject, "KEY")) from None
        raise
    explanation = why(campaign, node)
    return Reply(explanation, explanation_lines(explanation))


def _then(now: Game, then: Game, name: str) -> Character:
    """A character in the past, by their name today or their name then."""
    today = next((who for who in now.characters.values() if fold(who.name) == fold(name)), None)
    if today is None:
        return then.character_named(name)
    if today.id not in then.characters:
        raise Refusal(f"{today.name} had not been added at that point.", hint("log", today.name))
    return then.characters[today.id]


def _skill(game: Game, name: str) -> str:
    """Haven's skills can have any name."""
    try:
        return skill_named(game, name)
    except Refusal:
        if game.turns and "/" not in name:
            return fold(name)
        raise
