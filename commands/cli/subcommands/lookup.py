"""Sheets, the log, and why."""

from pathlib import Path
from typing import Annotated

import typer

from commands import lookup
from commands.cli.jobs import reads
from commands.cli.options import POINT, argument, flag, option, stems
from commands.cli.render.entries import log_lines
from commands.cli.render.formats import csv_lines, markdown_lines
from commands.cli.render.reasons import derivation_lines, explanation_lines
from commands.cli.render.sheets import sheet_lines, sheets_lines
from commands.cli.reply import Reply
from commands.cli.session import Session
from commands.cli.terminal import Lines
from commands.outputs import write_lines
from commands.wording import printable
from ledger.game.forms import characters, members
from projections.log import types

Anyone = Annotated[str, argument("WHO", "A character. Without it, everyone.", characters)]


@reads
def show(
    session: Session,
    who: Anyone = "",
    at: Annotated[str, option("--at", "POINT", POINT)] = "",
    as_known: Annotated[bool, flag("--as-known", "Leave out rulings made since.")] = False,
) -> Reply:
    """Show character sheets, now or as they once were.

    rollbook show Mira --at "day 12"
    """
    if not who:
        sheets = lookup.sheets(session.actor, at, as_known=as_known)
        return Reply(sheets, sheets_lines(sheets, session.is_gm))
    sheet = lookup.sheet(session.actor, who, at, as_known=as_known)
    return Reply(sheet, sheet_lines(sheet))


@reads
def log(
    session: Session,
    who: Anyone = "",
    kind: Annotated[
        str,
        option("--type", "EVENT", "Such as skill-increased or train.", types),
    ] = "",
    skill: Annotated[str, option("--skill", "SKILL", "About this skill.", stems)] = "",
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
    wanted = lookup.LogFilter(who, kind, skill, face, grep, by, since)
    views, cut_to = lookup.log(session.actor, wanted, last, everything=everything, lazily=True)
    remark = (
        ""
        if cut_to is None
        else f"These are only the last {cut_to:,}. For the earlier ones too, give --all."
    )
    lines: Lines = (
        (csv_lines if csv else markdown_lines)(views) if csv or markdown else log_lines(views)
    )
    if out:
        write_lines(
            session.actor, out, (printable(x if isinstance(x, str) else x.text) for x in lines)
        )
        return Reply({"file": str(out)}, [f"Wrote {out}."], remark=remark)
    return Reply(views, lines, remark=remark)


@reads
def why(
    session: Session,
    subject: Annotated[str, argument("ENTRY|WHO", "An entry's id, or a character.", characters)],
    key: Annotated[str, argument("KEY", "With a character: a sheet key.", stems)] = "",
) -> Reply:
    """Explain an entry, or every change to one value on a sheet.

    rollbook why Mira athletics.points
    """
    if key:
        derivation = lookup.why_value(session.actor, subject, key)
        return Reply(derivation, derivation_lines(derivation))
    explanation = lookup.why(session.actor, subject)
    return Reply(explanation, explanation_lines(explanation))
