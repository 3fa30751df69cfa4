"""The subcommands of a rule system that has tables."""

from pathlib import Path
from typing import Annotated

from commands import tables
from commands.cli.jobs import Declared
from commands.cli.options import argument, flag
from commands.cli.render.entries import entry_reply
from commands.cli.reply import Reply
from commands.cli.session import Session
from commands.cli.terminal import columns

Class = Annotated[str, argument("CLASS", "The class.")]


def adding(system: str) -> Declared:
    def add(
        session: Session,
        name: Class,
        file: Annotated[Path, argument("FILE", "A row a line, with optional ranges such as 1-5.")],
        open: Annotated[bool, flag("--open", "Let players read it.")] = False,
    ) -> Reply:
        return entry_reply(tables.add(session.actor, system, name, file, open=open))

    summary = "Add a class's table, hidden from players until a row is rolled."
    return Declared(add, True, True, summary, f"rollbook {system} table add Fighter fighter.txt")


def showing(system: str) -> Declared:
    def show(session: Session, name: Class) -> Reply:
        rows = tables.show(session.actor, system, name)
        faces = (f"{r.first}-{r.last}" if r.first < r.last else r.first for r in rows)
        return Reply(
            rows, columns(zip(faces, (r.text or "(hidden)" for r in rows), strict=True), 0)
        )

    summary = "Read a table. A hidden one opens only on the device that added it."
    return Declared(show, True, False, summary, f"rollbook {system} table show Fighter")
