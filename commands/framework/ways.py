"""The kinds of subcommand. A way's fields are the options that all of its commands share."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, NamedTuple

from commands.framework.options import flag, option
from commands.framework.reply import Reply
from commands.framework.session import Access, Job, Session

Call = Callable[[Any], Any]  # a command's function, with all but its first argument given


class Declared(NamedTuple):
    function: Callable[..., Any]
    way: type["Standalone"]
    summary: str
    example: str


@dataclass(repr=False, eq=False)
class Standalone:
    """For a function of the session, which returns a reply."""

    access: ClassVar[Access] = "own"
    writes: ClassVar[bool] = False
    json: Annotated[bool, flag("--json", "Print JSON.")] = False

    @classmethod
    def command(cls, function: Callable[..., Any]) -> Declared:
        """Declares a subcommand. The docstring is its help, and ends in an example."""
        summary, _, example = (inspect.getdoc(function) or "").rpartition("\n\n")
        return Declared(function, cls, summary, example)

    def job(self, call: Call) -> Job:
        return Job(self.access, self.json, lambda session: self.perform(session, call), self.writes)

    def perform(self, session: Session, call: Call) -> Reply | None:
        reply: Reply | None = call(session)
        return reply


class Reading(Standalone):
    """For a function of the campaign, which returns a reply."""

    access = "read"

    def perform(self, session: Session, call: Call) -> Reply | None:
        reply: Reply | None = call(session.campaign)
        return reply


class Listing(Standalone):
    """For a function of the session, with the campaign open to read."""

    access = "read"


@dataclass(repr=False, eq=False)
class Managing(Standalone):
    """For a function of the session that may write, such as `sync`."""

    writes = True
    note: Annotated[str, option("--note", "TEXT", "A note to keep with the entry.")] = ""
    yes: Annotated[bool, flag("--yes", "Go ahead without asking.")] = False

    def perform(self, session: Session, call: Call) -> Reply | None:
        before = session.yes, session.note  # those of `run`, for each of its lines
        session.yes, session.note = session.yes or self.yes, self.note or session.note
        try:
            return self.write(session, call)
        finally:
            session.yes, session.note = before

    def write(self, session: Session, call: Call) -> Reply | None:
        return super().perform(session, call)
