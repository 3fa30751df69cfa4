"""The kinds of subcommand that write entries, and so can be lines of a `run`."""

from dataclasses import dataclass
from typing import Annotated

from msgspec.structs import replace

from commands.framework.options import flag, members, option
from commands.framework.pen import Pen
from commands.framework.reply import Reply
from commands.framework.session import Session
from commands.framework.ways import Call, Managing
from ledger.casting import Cast
from ledger.errors import Refusal
from ledger.game.dice import parse_faces
from ledger.game.model import Command, Exhausted
from ledger.game.words import count

TIMES_LIMIT = 500


class Writing(Managing):
    """For a function of a pen, which returns a reply."""

    access = "write"

    def write(self, session: Session, call: Call) -> Reply:
        reply: Reply = call(self.pen(session))
        return reply

    def pen(self, session: Session) -> Pen:
        return Pen(session)


class Ordering(Writing):
    """For a function of the game, which returns a command."""

    def write(self, session: Session, call: Call) -> Reply:
        pen = self.pen(session)
        return self.enter(pen, call(pen.game))

    def enter(self, pen: Pen, command: Command) -> Reply:
        return pen.reply(pen.order(command))


@dataclass(repr=False, eq=False)
class Acting(Writing):
    """`Writing`, for what happens at a game time."""

    during: Annotated[
        str, option("--during", "ENTRY", "GM: enter it under that entry's clock or Haven Turn.")
    ] = ""

    def pen(self, session: Session) -> Pen:
        return Pen(session, self.during)


@dataclass(repr=False, eq=False)
class Rolling(Acting, Ordering):
    """`Ordering`, for a command that rolls."""

    dice: Annotated[
        str | None, option("--dice", "FACES", "Physical dice, in order, such as 17,3.")
    ] = None
    roll_rest: Annotated[bool, flag("--roll-rest", "Let the ledger roll what --dice lacks.")] = (
        False
    )
    sealed: Annotated[bool, flag("--sealed", "Declare now; the GM's sync rolls it.")] = False
    rolled_by: Annotated[
        str, option("--rolled-by", "MEMBER", "GM: who threw the dice.", members)
    ] = ""

    def enter(self, pen: Pen, command: Command) -> Reply:
        return pen.reply(pen.roll(command, self.cast(pen)))

    def cast(self, pen: Pen) -> Cast:
        faces = None if self.dice is None else parse_faces(self.dice) + pen.session.faces
        by = self.rolled_by and pen.game.member_named(self.rolled_by)
        return Cast(faces, self.roll_rest, self.sealed, by)


@dataclass(repr=False, eq=False)
class Repeating(Rolling):
    """`Rolling`, for a command with a `patient` field."""

    times: Annotated[
        int | None, option("--times", "N", "Repeat, waiting out limits, until the span ends.")
    ] = None

    def enter(self, pen: Pen, command: Command) -> Reply:
        if self.times is None:
            return super().enter(pen, command)
        if not 1 <= self.times <= TIMES_LIMIT:
            raise Refusal(f"--times runs from 1 to {TIMES_LIMIT}.")
        how, ids = self.cast(pen)._replace(spare=True), list[str]()
        ending, rolled = "", pen.campaign.rolled
        try:
            while len(ids) < self.times:
                ids.append(pen.roll(replace(command, patient=True), how))
                if ids[-1] and how.faces and (dice := pen.campaign.timeline.entry(ids[-1]).dice):
                    how = how._replace(faces=how.faces[len(dice.faces) :])
                if not ids[-1]:
                    break  # a rehearsal cannot tell how many would fit
        except Refusal as refusal:
            # A die that the ledger has rolled stands, whatever stops the next attempt.
            if not ids or not (isinstance(refusal, Exhausted) or pen.campaign.rolled > rolled):
                raise
            ending = f"Stopped after {len(ids)} of {self.times}. {refusal.reason}"
        if how.faces and ids[-1]:
            raise Refusal(
                f"{count(len(how.faces), 'face')} of --dice would be left over after "
                f"{count(len(ids), 'attempt')}. Give only the dice that were used, in order."
            )
        return pen.replies(ids)._replace(remark=ending)
