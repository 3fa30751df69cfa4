"""`run`: many commands as one.

It is all or nothing until the ledger rolls a die, and a rolled die stands. So before the first is
rolled, the rest of the file is rehearsed, to find all that is wrong whatever the dice.
"""

import gc
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import Annotated

import typer

from commands.framework.options import argument, option
from commands.framework.parsing import Invocation, parse
from commands.framework.pen import Rehearsed, Unforeseeable
from commands.framework.reply import Reply
from commands.framework.session import Job, Session, Unconfirmed
from commands.framework.terminal import PROGRESS
from commands.framework.ways import Managing
from commands.readers.problems import LIMIT
from commands.readers.script import words_of
from commands.readers.text import read_text
from commands.stopped_runs import StoppedRuns
from ledger.errors import Refusal, explained, hint
from ledger.game.words import count
from ledger.progress import tracked


@Managing.command
def run(
    session: Session,
    file: Annotated[Path, argument("FILE", "A command a line, or - for standard input.")],
    start: Annotated[int, option("--from", "N", "Start at this line.")] = 1,
) -> None:
    """Run a file of commands. It is checked first, and a rolled die stands.

    rollbook run downtime.txt
    """
    lines = read_text(file).removesuffix("\n").split("\n")
    if not 1 <= start <= len(lines):
        raise Refusal(f"--from runs from 1 to {len(lines):,}, the last line.")
    script = _Script(session, file, lines, start)
    session.perform(Job("write", session.json, script.play, writes=True))
    with suppress(OSError):  # the entries are written, and this is only a reminder
        if script.stop:
            script.stops.stopped_at(script.stop[0])
        else:
            script.stops.finished(start)
    if script.stop:
        raise script.stopped(*script.stop)


class _AboutToRoll(Exception):
    """Takes back the first line that rolls, with its dice unseen, until the rest is checked."""


class _Script:
    def __init__(self, session: Session, file: Path, lines: list[str], start: int) -> None:
        self.session, self.file, self.lines, self.start = session, file, lines, start
        self.name = "the input" if str(file) == "-" else str(file)
        self.stops = StoppedRuns(session.copy.directory, file, lines)
        self.stop: tuple[int, Refusal] | None = None
        self._job = lru_cache(maxsize=4096)(_job)

    def play(self, session: Session) -> Reply:
        if (earlier := self.stops.earlier) and self.start < earlier.line:
            rest = f" To go on, give --from {earlier.line}." * (earlier.line <= len(self.lines))
            session.confirm(
                f"Lines up to {earlier.line - 1} of {self.name} were run before, and they stand. "
                f"This would do them again.{rest}"
            )
        replies = self._replies()
        items = (item for each in replies for item in _items(each.data))
        return Reply(items, (line for each in replies for line in each.lines))

    def stopped(self, number: int, refusal: Refusal) -> Refusal:
        why = refusal.warning if isinstance(refusal, Unconfirmed) else refusal.reason
        return Refusal(
            f"Stopped at line {number} of {self.name}. The lines before it are written, since "
            f"the ledger had rolled for them. {why} Settle that, and go on from there.",
            hint("run", self.file, "--from", number),
            *refusal.hints,
            details=refusal.details,
        )

    def _replies(self) -> Iterator[Reply]:
        campaign, checked = self.session.campaign, False
        for number in self._numbers(self.start, "Running"):
            if not checked:
                try:
                    reply = self._line(number, may_roll=False)
                except (Refusal, _AboutToRoll) as pause:
                    self._rehearse(number, pause if isinstance(pause, Refusal) else None)
                    checked = True
            if checked:
                try:
                    reply = self._line(number, may_roll=True)
                except Refusal as refusal:
                    if not campaign.rolled:
                        raise self._refused([(number, refusal)]) from None
                    self.stop = number, self.session.within_rights(refusal)
                    return
            if reply and reply.remark:
                self.session.warn([f"Line {number}: {reply.remark}"])
            if reply:
                yield reply

    def _line(self, number: int, may_roll: bool) -> Reply | None:
        campaign = self.session.campaign
        with explained():
            if (job := self._job(self.lines[number - 1])) is None:
                return None
            campaign.starts.append(len(campaign.proposed))
            with campaign.attempt():
                reply = job.work(self.session)
                if campaign.rolled and not may_roll:
                    raise _AboutToRoll
        return reply

    def _rehearse(self, first: int, refusal: Refusal | None) -> None:
        """Raises for all that is wrong from this line on, or else for the first question."""
        session, foreseeable = self.session, True
        known = refusal is not None and not isinstance(refusal, Unconfirmed)
        problems = [(first, refusal)] if refusal and known else []
        questions = [(first, refusal)] if refusal and not known else []
        asked: list[Unconfirmed] = []
        session.questions = asked
        try:
            with session.campaign.rehearsal():
                for number in self._numbers(first + known, "Checking"):
                    try:
                        with explained():
                            if (job := self._job(self.lines[number - 1])) and foreseeable:
                                job.work(session)
                    except Rehearsed as end:
                        foreseeable = not isinstance(end, Unforeseeable)
                    except Refusal as problem:
                        problems.append((number, problem))
                    questions += [(number, each) for each in asked]
                    asked.clear()
                    if len(problems) == LIMIT:
                        break
        finally:
            session.questions = None
        if problems or questions:
            raise self._refused(problems or questions[:1])

    def _refused(self, problems: list[tuple[int, Refusal]]) -> Refusal:
        (number, first), *others = problems
        where = f"Line {number} of {self.name}"
        if isinstance(first, Unconfirmed):
            first.reason = f"{where}: {first.reason}"
            return first
        if not others:
            reason = f"{where} was refused, so nothing was written. {first.reason}"
            return Refusal(reason, *first.hints, details=first.details)
        details = [
            f"Line {n}: {text}" for n, each in problems for text in (each.reason, *each.details)
        ]
        details += ["The rest was not checked."] * (len(problems) == LIMIT)
        many = count(len(problems), "problem")
        return Refusal(f"There are {many} in {self.name}, so nothing was written:", details=details)

    def _numbers(self, first: int, doing: str) -> Iterator[int]:
        numbers = range(first, len(self.lines) + 1)
        for number in tracked(numbers, doing, len(numbers), PROGRESS):
            if number % 500 == 0:
                gc.collect(0)  # collection is switched off, and parsing a line leaves cycles behind
            yield number


def _job(line: str) -> Job | None:
    if not (words := words_of(line)):
        return None
    try:
        invocation = None if words[0].startswith("-") or "--help" in words else parse(words)
    except typer.TyperException as misuse:
        raise _misused(misuse) from None
    if not isinstance(invocation, Invocation) or invocation.job.access != "write":
        raise Refusal(
            "Only commands that write entries can be in a run. Give that one by itself.",
            hint(*words),
        )
    return invocation.job._replace(work=partial(_work, invocation.job))


def _work(job: Job, session: Session) -> Reply | None:
    try:
        return job.work(session)
    except typer.TyperException as misuse:
        raise _misused(misuse) from None


def _misused(misuse: typer.TyperException) -> Refusal:
    return Refusal(f"It is not a command. {misuse.format_message()}")


def _items(data: object) -> list[object]:
    return data if isinstance(data, list) else [data]
