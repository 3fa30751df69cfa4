"""Rolls from a spreadsheet: a die a row."""

import re
from collections import Counter
from collections.abc import Iterable
from hashlib import sha256

from commands.importers.outside_rolls import ReadRoll
from commands.importers.problems import Problems
from commands.importers.spreadsheet import plain_number, read_spreadsheet
from ledger.errors import Refusal
from ledger.game.dice.rolling import RolledGroup
from ledger.game.dice.rolls import ImportRoll
from ledger.game.names import check_name, check_text, fold
from ledger.steps import Option, Phrase

REQUIRED = {"who", "die", "face"}
COLUMNS = (*sorted(REQUIRED), "id", "note", "date")


def read_roll_sheet(problems: Problems, ignored: Iterable[str], sheet: str) -> list[ReadRoll]:
    """A row with no id is known by what it says, and by how many rows above say the same."""
    rolls: list[ReadRoll] = []
    seen, known = Counter[str](), set(COLUMNS)
    unwanted = set(map(fold, ignored)) - REQUIRED
    for where, cells in read_spreadsheet(problems, REQUIRED.issubset, "who, die and face", sheet):
        row = {fold(column): cell for column, cell in cells.items() if fold(column) not in unwanted}
        for column in sorted(row.keys() - known):
            known.add(column)
            problem = Phrase(
                "it is not one of {}. To leave it out, give {}.",
                ", ".join(COLUMNS),
                Option("ignore"),
            )
            problems.add(f'Column "{column[:60]}"', problem)
        with problems.at(where):
            die = _die(row["die"], row["face"])
            note, date = row.get("note", ""), row.get("date", "")
            check_name(row["who"])
            check_name(row.get("id", "") + date or "none")
            check_text(note or "none", "note")
            said = repr((fold(row["who"]), die.sides, die.faces, note, date))
            seen[said] += 1
            origin = row.get("id") or f"{sha256(said.encode()).hexdigest()[:16]}:{seen[said]}"
            face = str(die.faces[0])
            roll = ImportRoll(
                f"sheet:{origin}", row["who"], f"d{die.sides}", (die,), face, date, note
            )
            roll.check()
            rolls.append(roll)
    problems.refuse_if_any()
    return rolls


def _die(die: str, face: str) -> RolledGroup:
    sides = re.fullmatch(r"(?i)(?:1? *d *)?([0-9]{1,9}|%)", plain_number(die))
    shown = re.fullmatch(r"([+-]?[0-9]{1,9})", plain_number(face))
    if not sides:
        raise Refusal(f'"{die[:40]}" is not one die. Write it like d20 or 20.')
    if not shown:
        raise Refusal(f'"{face[:40]}" is not a face. Write a whole number.')
    return RolledGroup(100 if sides[1] == "%" else int(sides[1]), (int(shown[1]),))
