"""The log: entries in order, through any mix of filters."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from ledger.errors import hint
from ledger.game.names import find, fold
from ledger.game.skills import base_skill
from ledger.game.state import Game
from ledger.history.catalog import COMMANDS, EVENTS
from ledger.history.entry import canonical, plain
from ledger.progress import tracked
from ledger.storage.index import MENTIONING
from ledger.storage.timeline import Timeline
from projections.entries import Judged, judged

TYPES = (*EVENTS, *COMMANDS)
# The words that the manual and the command line use, where the stored name differs.
_ALIASES = {
    "practice": "practise",
    "lockout": "locked-out",
    "skill-increase": "skill-increased",
    "pool-switch": "pool-switched",
    "payment": "paid",
}
_UNWORDS = {"type", "box", "commitment", "salt", "hash", "link", "end", "device", "origin"}
# An entry's body says what it recorded, so one with a verdict of its own is always looked at.
_OR_JUDGED = """(instr(body, ?) OR EXISTS (
    SELECT 1 FROM verdicts WHERE entry = id AND (status != 'applied' OR answer != '')
))"""


class Filter(NamedTuple):
    who: str = ""  # a character's id
    type: str = ""
    skill: str = ""
    face: int | None = None
    grep: str = ""
    by: str = ""  # a member's id
    since: int = 0  # a place

    def passes(self, each: Judged) -> bool:
        if self.type and self.type not in (each.node.kind, *(e.stored_name() for e in each.events)):
            return False
        if self.skill:
            skills = {getattr(part, "skill", "") for part in (each.command, *each.events)}
            haven = (
                fold(getattr(each.command, "name", "")) if each.node.kind == "haven-skill" else ""
            )
            if self.skill not in {*skills, *map(base_skill, skills), haven}:
                return False
        if self.face is not None and all(die.face != self.face for die in each.dice):
            return False
        rolled_by = each.entry.dice.by if each.entry.dice else ""
        if self.by and self.by not in (each.node.member, rolled_by):
            return False
        if self.grep:
            words = _words(plain(each.entry.command), each.timeline.state.game)
            wanted = self.grep.casefold()
            return any(wanted in text.casefold() for text in (each.entry.note, *words))
        return True


def type_named(name: str) -> str:
    examples = (hint("log", "--type", each) for each in ("train", "skill-increased", "lockout"))
    return find("event or command", name, {each: each for each in TYPES} | _ALIASES, *examples)


def log(timeline: Timeline, wanted: Filter, last: int | None) -> Iterator[Judged]:
    """The last so many entries that pass, or all of them; oldest first."""
    where, values = _narrowed(timeline, wanted)
    order = "ORDER BY place" if last is None else "ORDER BY place DESC"
    candidates = judged(timeline, f"{where} {order}", *values)
    candidates = tracked(candidates, "Reading the log", timeline.head.placed, timeline.progress)
    passing = filter(wanted.passes, candidates)
    return passing if last is None else reversed(list(islice(passing, last)))


def _narrowed(timeline: Timeline, wanted: Filter) -> tuple[str, list[object]]:
    """SQL that lets through every entry that passes, and few that do not."""
    terms = ["+place >= ?" if wanted.who else "place >= ?"]
    values: list[object] = [wanted.since]
    if wanted.who:
        terms.append(MENTIONING)
        values.append(wanted.who)
    if wanted.type:
        terms.append(_OR_JUDGED)
        values.append(b'"type":' + canonical(wanted.type))
    if wanted.skill:
        terms.append(f"(kind = 'haven-skill' OR {_OR_JUDGED})")
        values.append(canonical(wanted.skill)[:-1])
    if wanted.by:
        terms.append("(member = ? OR instr(body, ?))")
        values += [wanted.by, b'"by":' + canonical(wanted.by)]
    if wanted.grep:
        timeline.database.create_function("may_hold", 1, _finder(timeline.state.game, wanted.grep))
        terms.append("may_hold(body)")
    return " AND ".join(terms), values


def _finder(game: Game, text: str) -> Callable[[bytes], bool]:
    """Whether a body holds the text, or the id of someone whose name does."""
    text = text.casefold()
    ids = (*game.members, *game.characters, *game.trainers, *game.former_trainers)
    needles = [canonical(text)[1:-1].decode()]
    needles += (id for id in ids if text in game.name_of(id).casefold())
    return lambda body: any(map(body.decode().casefold().__contains__, needles))


def _words(data: Any, game: Game) -> Iterator[str]:
    """The text in a command that a person wrote or would recognise."""
    if isinstance(data, str):
        yield game.name_of(data)
    elif isinstance(data, list):
        for item in data:
            yield from _words(item, game)
    elif isinstance(data, dict):
        for key, item in data.items():
            if key in ("set", "add") and isinstance(item, dict):
                yield from item
            if key not in _UNWORDS:
                yield from _words(item, game)
