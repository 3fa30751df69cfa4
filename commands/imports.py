"""Bringing a running campaign in: its characters, and its rolls."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from commands.framework.options import argument, flag, option
from commands.framework.outputs import write_lines
from commands.framework.pen import Pen
from commands.framework.reply import Reply
from commands.framework.session import Session
from commands.framework.terminal import Line, Lines, columns, to_type
from commands.framework.ways import Standalone
from commands.framework.writing import Writing
from commands.readers.characters import read_characters
from commands.readers.foundry import read_foundry
from commands.readers.outside_rolls import Found
from commands.readers.problems import Problems
from commands.readers.roll20 import read_roll20
from commands.readers.roll_sheet import read_roll_sheet
from commands.render.entries import brief_line
from ledger import outside
from ledger.errors import Refusal, hint
from ledger.game.keys import CHARACTER_FIELDS
from ledger.game.names import new_id
from ledger.game.rolls import ImportRoll
from ledger.game.sheets import AddCharacter, Retire
from ledger.game.skills import ABILITIES, SKILLS
from ledger.game.words import count
from ledger.history.members import member_id
from ledger.history.record import command_of
from ledger.membership import new_member
from ledger.progress import tracked

Ignored = Annotated[
    list[str] | None, option("--ignore", "COLUMN", "A column to leave out. Repeat it for more.")
]
Sheet = Annotated[str, option("--sheet", "NAME", "Which sheet of a workbook.")]


@Writing.command
def characters(
    pen: Pen,
    file: Annotated[Path, argument("FILE", "CSV, xlsx, YAML, or a New Era actor from Foundry.")],
    ignored: Ignored = None,
    sheet: Sheet = "",
) -> Reply:
    """Add characters from a file: all of them, or none.

    rollbook character import party.csv
    """
    ids = []
    for name, player, retired, values in read_characters(
        pen.game, Problems(file), ignored or (), sheet
    ):
        if player:
            values["player"] = member_id(player)
            if values["player"] not in pen.game.members:
                ids.append(pen.order(new_member(pen.campaign, player)))
        who = new_id(name, outside.random_bytes)
        ids.append(pen.order(AddCharacter(name, who=who, set=values)))
        if retired:
            ids.append(pen.order(Retire(who)))
    views = [pen.view(id) for id in ids]
    stay = " New members stay." if any(view.type == "add-member" for view in views) else ""
    return Reply(
        views, [*map(brief_line, views), f"rollbook undo takes the characters back.{stay}"]
    )


@Standalone.command
def template(
    session: Session,
    file: Annotated[Path | None, argument("FILE", "Write a CSV file to fill in.")] = None,
    csv: Annotated[bool, flag("--csv", "Print a header row to fill in.")] = False,
) -> Reply:
    """List every sheet key, or start a spreadsheet of characters.

    rollbook character template party.csv
    """
    keys = {key: field.about for key, field in CHARACTER_FIELDS.items()}
    usual = ["name", "player", "class", *ABILITIES, "money", "hd", "caster-level", *SKILLS]
    if file:
        write_lines(session, file, [",".join(usual)])
        said = f"Wrote {file}. Put a character on each row, and then:"
        return Reply({"file": str(file)}, [said, to_type(hint("character", "import", file))])
    lines: Lines = [
        "Use these as KEY=VALUE, or as a spreadsheet's columns beside name. Capitals stand for a "
        "name of your choice.",
        *columns(keys.items()),
        f"A SKILL is one of {', '.join(SKILLS)}, a knowledge such as knowledge:history, or one "
        "that the GM has defined.",
    ]
    return Reply(
        {"keys": keys, "columns": usual}, [Line(",".join(usual), hang=None)] if csv else lines
    )


@Writing.command
def rolls(
    pen: Pen,
    file: Annotated[
        Path, argument("FILE", "Foundry's messages.db or folder, a Roll20 page, CSV or xlsx.")
    ],
    ignored: Ignored = None,
    sheet: Sheet = "",
) -> Reply:
    """Add rolls made elsewhere, for the record and for fairness.

    rollbook rolls import messages.db
    """
    pen.campaign.member()
    problems, tally = Problems(file), dict.fromkeys(["added", "known", "skipped"], 0)
    found = _read_rolls(problems, ignored or [], sheet)
    for roll in tracked(found, "Adding rolls", len(found), pen.campaign.progress):
        if roll is None:
            tally["skipped"] += 1
        elif (earlier := next(_standing(pen, roll), None)) is None:
            pen.order(roll)
            tally["added"] += 1
        elif earlier.thrown == roll.thrown or not roll.origin.startswith("sheet:"):
            tally["known"] += 1
        else:
            problem = f"another roll already has it ({earlier.roller}'s {earlier.total}). Renumber."
            problems.add(f'The id "{roll.origin.removeprefix("sheet:")}"', problem)
    problems.refuse_if_any()
    return Reply(tally, _tally_lines(**tally))


def _read_rolls(problems: Problems, ignored: list[str], sheet: str) -> list[Found]:
    path = problems.path
    if path.is_dir() or path.suffix.lower() in (".db", ".json", ".jsonl"):
        return read_foundry(path)
    if path.suffix.lower() in (".html", ".htm"):
        return read_roll20(path)
    if rolls := read_roll_sheet(problems, ignored, sheet):
        return rolls
    raise Refusal(f"{path} holds no rolls. Put one on each row.")


def _standing(pen: Pen, roll: ImportRoll) -> Iterator[ImportRoll]:
    timeline = pen.campaign.timeline
    for node in timeline.about(roll.subjects()[0]):
        command = command_of(timeline, node)
        if isinstance(command, ImportRoll) and not timeline.verdict(node.id):
            yield command


def _tally_lines(added: int, known: int, skipped: int) -> Iterator[str]:
    yield f"Added {count(added, 'roll')}."
    if known:
        yield (
            f"Left out {known:,} that the ledger already has. (A spreadsheet's row with no id or "
            "date is known by its who, die, face and note.)"
        )
    if skipped:
        yield f"Skipped {skipped:,}: private, without dice, or past the limits."
