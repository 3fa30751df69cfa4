"""Files that a command writes for its user."""

from collections.abc import Iterable
from pathlib import Path

from commands.actor import Visitor
from commands.messages import Question
from ledger.errors import Refusal
from ledger.storage.files import replace_file
from ledger.storage.folder import JOURNALS, MARKER


def claim(visitor: Visitor, file: Path, header: bytes) -> None:
    """Replaces an earlier file with this header freely, and any other only by agreement."""
    target = file.resolve()
    journals = (each for each in target.parents if each.name == JOURNALS)
    if target.name == MARKER or any(each.with_name(MARKER).exists() for each in journals):
        raise Refusal(f"{file} is part of the campaign itself. Choose another name.")
    if file.exists() and not file.is_file():
        raise Refusal(f"{file} is not a file. Give the name of the file to write.")
    if file.exists():
        with file.open("rb") as old:
            if old.read(len(header)) not in (header, b""):
                visitor.confirm(Question(f"{file} is some other file, and would be replaced."))


def write_lines(visitor: Visitor, file: Path, lines: Iterable[str]) -> None:
    """In UTF-8, which a redirection in Windows PowerShell would not give."""
    if file.exists():
        raise Refusal(f"{file} is there already. Choose another name, or delete it first.")
    claim(visitor, file, b"")
    replace_file(file, (f"{line}\n".encode() for line in lines))
