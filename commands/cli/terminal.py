"""Text on its way to a terminal: kept as text, fitted to 80 columns, and coloured if wanted."""

import os
import re
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from textwrap import fill
from typing import Literal, NamedTuple, TextIO

import typer

from commands.wording import printable

WIDTH = 80
Style = Literal["", "bold", "dim", "good", "bad", "warning"]
_CODES = {"bold": "1", "dim": "2", "good": "32", "bad": "31", "warning": "33"}
_UNBROKEN = re.compile(r"\bday \d+( \d\d:\d\d)?|\d → \d|rollbook \w+")


class Line(NamedTuple):
    """`hang` is how far the rest is indented if it is too long; None never breaks it."""

    text: str
    style: Style = ""
    hang: int | None = 0


Lines = Iterable[str | Line]


def laid_out(lines: Lines, stream: TextIO) -> Iterator[str]:
    colour = stream.isatty() and not os.environ.get("NO_COLOR")
    for line in lines:
        text, style, hang = (line, "", 0) if isinstance(line, str) else line
        text = printable(text)
        if hang is not None and len(text) > WIDTH:
            text = _wrapped(text, hang or len(text) - len(text.lstrip()))
        yield f"\x1b[{_CODES[style]}m{text}\x1b[0m\n" if colour and style else f"{text}\n"


def columns(rows: Iterable[Sequence[object]], indent: int = 2) -> Iterator[Line]:
    """A table whose last column wraps. One very long cell does not widen its column."""
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [min(28, max(map(len, column))) for column in zip(*cells, strict=True)][:-1]
    hang = min(indent + sum(widths) + 2 * len(widths), WIDTH // 2)
    for row in cells:
        padded = (cell.ljust(width) for cell, width in zip(row, [*widths, 0], strict=True))
        yield Line((" " * indent + "  ".join(padded)).rstrip(), hang=hang)


def heading(text: str, style: Style = "bold") -> Iterator[str | Line]:
    yield ""
    yield Line(text, style)


def to_type(command: str) -> Line:
    """A command for the user to copy, so it is never broken."""
    return Line(f"  {command}", "bold", hang=None)


def tell(lines: Lines) -> None:
    """Prints what is not the command's answer: problems, questions and news."""
    PROGRESS.clear()
    with suppress(OSError):  # with nowhere left to say so
        typer.echo("".join(laid_out(lines, sys.stderr)), nl=False, err=True)


def complain(reason: str, *commands: str, details: Iterable[str] = ()) -> None:
    tell([Line(reason, "bad"), *(Line(f"  {each}", hang=4) for each in details)])
    tell(Line(f"{'Or: ' if n else 'Try:'} {each}", hang=None) for n, each in enumerate(commands))


def interactive() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stderr.isatty())


def _wrapped(text: str, hang: int) -> str:
    joined = _UNBROKEN.sub(lambda match: match[0].replace(" ", "\0"), text)
    return fill(
        joined, WIDTH, subsequent_indent=" " * hang, break_long_words=False, break_on_hyphens=False
    ).replace("\0", " ")


class _ProgressLine:
    """One line on a terminal, once a command has kept its user waiting."""

    PATIENCE = 0.6  # seconds
    WAITING = 3  # seconds, after which a wait is mentioned even where there is no terminal

    def __init__(self) -> None:
        self.due, self.shown = time.monotonic() + self.PATIENCE, False
        self.mentioned = False

    def __call__(self, doing: str, done: int, total: int) -> None:
        if not total and not self.mentioned and time.monotonic() >= self.due + self.WAITING:
            self.mentioned = True
            tell([f"{doing}. Ctrl+C stops this one."])
        elif total > 20 and time.monotonic() >= self.due:
            self.show(f"{doing}: {done / total:.0%}")
            self.due = time.monotonic() + 0.1

    def show(self, text: str) -> None:
        if sys.stderr.isatty():
            typer.echo(f"{text:<40}\r", nl=False, err=True)
            self.shown = True

    def clear(self) -> None:
        if self.shown:
            typer.echo(f"{'':<40}\r", nl=False, err=True)
        self.due, self.shown = time.monotonic() + self.PATIENCE, False


PROGRESS = _ProgressLine()
