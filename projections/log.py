"""The log: entries in order, through any mix of filters."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from msgspec import Raw

from ledger.errors import hint
from ledger.game.names import find, fold
from ledger.game.skills import base_skill
from ledger.game.state import Game
from ledger.history.catalog import COMMANDS, EVENTS, read_command
from ledger.history.entry import canonical, plain, read_entry
from ledger.progress import tracked
from ledger.storage.index import MENTIONING
from ledger.storage.timeline import Timeline
from projections.entries import Judged, judged
from projections.telling import narrate
from projections.telling.story import GIST_WORDS, Story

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
_JUDGED = """EXISTS (
    SELECT 1 FROM verdicts WHERE entry = id AND (status != 'applied' OR answer != '')
)"""
_OR_JUDGED = f"(instr(body, ?) OR {_JUDGED})"


class Filter(NamedTuple):
    who: str = ""  # a character's id
    type: str = ""
    skill: str = ""
    face: int | None = None
    grep: str = ""
    by: str = ""  # a member's id
    since: int = 0  # a place
    since_time: int | None = None  # in the game

    def passes(self, each: Judged) -> bool:
        if self.type and self.type not in (each.node.kind, *(e.stored_name() for e in each.events)):
            return False
        if self.skill:
            skills = {getattr(part, "skill", "") for part in (each.command, *each.events)}
            name = getattr(each.command, "name", "") if each.node.kind == "haven-skill" else ""
            haven = ":".join(map(fold, name.split(":")))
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
            if any(wanted in text.casefold() for text in (each.entry.note, *words)):
                return True
            story = each.story()
            return wanted in f"{story.headline}: {', '.join(story.gist)}".casefold()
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
    if wanted.since_time is not None:
        terms.append("(SELECT time FROM times WHERE times.place = places.place) >= ?")
        values.append(wanted.since_time)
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
        timeline.database.create_function("may_hold", 2, _finder(timeline, wanted.grep))
        terms.append(f"(may_hold(kind, body) OR {_JUDGED})")
    return " AND ".join(terms), values


def _finder(timeline: Timeline, text: str) -> Callable[[str, bytes], bool]:
    """Whether each word of the text is in an entry's data, a name that it holds, or its summary."""
    text.encode()  # raises for what is not Unicode, which would otherwise just match nothing
    game, grants = timeline.state.game, timeline.head.roster.grants
    ids = (*game.members, *game.characters, *game.trainers, *game.former_trainers)
    names = {id: game.name_of(id) for id in ids}
    names |= {device: game.name_of(each[-1].member) for device, each in grants.items()}
    needles = [
        [word, *(id for id, name in names.items() if word in name.casefold())]
        for word in re.findall(r"[^\W_]+", text.casefold())
        if word not in GIST_WORDS
    ]

    @lru_cache(maxsize=20_000)
    def summary(kind: str, command: bytes) -> str:
        story = Story(game, "", iter(()), lambda _: None)
        narrate(story, kind, read_command(kind, Raw(command)), ())
        return story.headline

    def may_hold(kind: str, body: bytes) -> bool:
        data = (body.decode() + summary(kind, bytes(read_entry(body).command))).casefold()
        return all(any(map(data.__contains__, either)) for either in needles)

    return may_hold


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
