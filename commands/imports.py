"""Bringing a running campaign in: its characters, and its rolls."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from commands.actor import Request, action
from commands.entering import seen_by, submit
from commands.importers.characters import read_characters
from commands.importers.foundry import read_foundry
from commands.importers.outside_rolls import ReadRoll
from commands.importers.problems import Problems
from commands.importers.roll20 import read_roll20
from commands.importers.roll_sheet import read_roll_sheet
from ledger import outside
from ledger.errors import Refusal
from ledger.game.dice.rolls import ImportRoll
from ledger.game.names import new_id
from ledger.game.sheets.commands import AddCharacter, Retire
from ledger.history.membership.commands import member_id
from ledger.history.record import command_of
from ledger.progress import tracked
from ledger.storage.timeline.timeline import Timeline
from ledger.writing.membership import new_member
from projections.entries import EntryView


class RollsAdded(Struct):
    added: int = 0
    known: int = 0
    skipped: int = 0


@action
def import_characters(
    request: Request, file: Path, ignored: Sequence[str] = (), sheet: str = ""
) -> list[EntryView]:
    """All of them, or none. A player who is not yet a member is added."""
    ids = []
    for name, player, retired, values in read_characters(
        request.game, Problems(file), ignored, sheet
    ):
        if player:
            values["player"] = member_id(player)
            if values["player"] not in request.game.members:
                ids.append(submit(request, new_member(request.author, player)))
        who = new_id(name, outside.random_bytes)
        # A file's names are as its owner spells them, so none is asked about as a slip.
        ids.append(request.author.submit(AddCharacter(name, who=who, set=values), request.note))
        if retired:
            ids.append(submit(request, Retire(who)))
    return [seen_by(request, id).view() for id in ids]


@action
def import_rolls(
    request: Request, file: Path, ignored: Sequence[str] = (), sheet: str = ""
) -> RollsAdded:
    request.author.member()
    problems, tally = Problems(file), RollsAdded()
    found = _read_rolls(problems, ignored, sheet)
    for roll in tracked(found, "Adding rolls", len(found), request.progress):
        if roll is None:
            tally.skipped += 1
        elif (earlier := next(_standing(request.timeline, roll), None)) is None:
            submit(request, roll)
            tally.added += 1
        elif earlier.thrown == roll.thrown or not roll.origin.startswith("sheet:"):
            tally.known += 1
        else:
            problem = f"another roll already has it ({earlier.roller}'s {earlier.total}). Renumber."
            problems.add(f'The id "{roll.origin.removeprefix("sheet:")}"', problem)
    problems.refuse_if_any()
    return tally


def _read_rolls(problems: Problems, ignored: Sequence[str], sheet: str) -> list[ReadRoll]:
    path = problems.path
    if path.is_dir() or path.suffix.lower() in (".db", ".json", ".jsonl"):
        return read_foundry(path)
    if path.suffix.lower() in (".html", ".htm"):
        return read_roll20(path)
    if rolls := read_roll_sheet(problems, ignored, sheet):
        return rolls
    raise Refusal(f"{path} holds no rolls. Put one on each row.")


def _standing(timeline: Timeline, roll: ImportRoll) -> Iterator[ImportRoll]:
    for node in timeline.about(roll.subjects()[0]):
        command = command_of(timeline, node)
        if isinstance(command, ImportRoll) and not timeline.verdict(node.id):
            yield command
