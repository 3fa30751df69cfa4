"""`run`: many commands as one."""

import gc
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from commands.framework.options import argument
from commands.framework.parsing import Invocation, parse
from commands.framework.reply import Reply
from commands.framework.session import Job, Session, Unconfirmed
from commands.framework.terminal import PROGRESS
from commands.framework.ways import Managing
from commands.readers.text import read_text
from ledger.errors import Refusal, explained, hint
from ledger.progress import tracked

LINE_LIMIT = 100_000  # characters
_COMMENT = re.compile(r"^\s*#|\s#(?:\s|$)")
_CURLED = str.maketrans(dict.fromkeys("\u201c\u201d\u201e", '"'))


@Managing.command
def run(
    session: Session,
    file: Annotated[Path, argument("FILE", "A command a line, or - for standard input.")],
) -> None:
    """Run a file of commands: all of them, or if one fails, none.

    rollbook run downtime.txt
    """
    lines = read_text(file).split("\n")

    def play(session: Session) -> Reply:
        replies = _replies(session, file, lines)
        items = (item for each in replies for item in _items(each.data))
        return Reply(items, (line for each in replies for line in each.lines))

    session.perform(Job("write", session.json, play))


def _replies(session: Session, file: Path, lines: list[str]) -> Iterator[Reply]:
    for number, line in enumerate(tracked(lines, "Running", len(lines), PROGRESS), 1):
        if number % 500 == 0:
            gc.collect(0)  # collection is switched off, and parsing a line leaves cycles behind
        where = f"Line {number} of {'the input' if str(file) == '-' else file}"
        try:
            with explained():
                if (words := _words(line)) and (reply := _job(words).work(session)):
                    yield reply
        except Unconfirmed as question:
            question.reason = f"{where}: {question.reason}"
            raise
        except Refusal as refusal:
            reason = f"{where} was refused, so nothing was written. {refusal.reason}"
            raise Refusal(reason, *refusal.hints, details=refusal.details) from None
        except typer.TyperException as misuse:
            reason = f"{where} is not a command, so nothing was written. {misuse.format_message()}"
            raise Refusal(reason) from None


def _words(line: str) -> list[str]:
    """Split as a shell would, with or without the leading `rollbook`."""
    if len(line) > LINE_LIMIT:
        raise Refusal(f"A line can have {LINE_LIMIT:,} characters.")
    if '"' not in line and line.count("'") < 2:
        line = line.translate(_CURLED)  # as word processors and chat apps write quotes
    for end in (*(comment.start() for comment in _COMMENT.finditer(line)), len(line)):
        with suppress(ValueError):  # a # within quotes
            words = shlex.split(line[:end])
            return words[words[:1] == ["rollbook"] :]
    raise Refusal('It has a quote that is never closed. Put "double quotes" round such text.')


def _job(words: list[str]) -> Job:
    invocation = None if words[0].startswith("-") or "--help" in words else parse(words)
    if not isinstance(invocation, Invocation) or invocation.job.access != "write":
        raise Refusal(
            "Only commands that write entries can be in a run. Give that one by itself.",
            hint(*words),
        )
    return invocation.job


def _items(data: object) -> list[object]:
    return data if isinstance(data, list) else [data]
