"""What every campaign has, in words: sheets, the clock, settings, free rolls and notes."""

import re

from ledger.game.definitions import Define
from ledger.game.dice.faces import die_name
from ledger.game.dice.rolling import Rolled, RolledGroup
from ledger.game.dice.rolls import ImportRoll, Roll, RollImported
from ledger.game.model import Command, Event
from ledger.game.notes import Mark, Note
from ledger.game.settings import SetRule, format_setting
from ledger.game.sheets.commands import (
    AddCharacter,
    AddTrainer,
    RemoveTrainer,
    Rename,
    Retire,
    SetSheet,
)
from ledger.game.sheets.events import SheetAdjusted, SheetSet
from ledger.game.sheets.values import value_text
from ledger.game.story import Story, Sum
from ledger.game.tables import RevealRow, RowRevealed
from ledger.game.time.clock import format_duration, format_time
from ledger.game.time.timekeeping import Activity, SetClock, Wait

_WHOLE = re.compile(r"-?[0-9]{1,16}").fullmatch


def headline(command: Command, story: Story) -> str | None:
    match command:
        case Roll(expression=expression, who=who):
            return f"{story.name(who) if who else story.author} rolls {expression}"
        case ImportRoll(roller=roller, expression=expression, time=time, label=label):
            when = f" on {time.partition('T')[0]}" if time else ""
            return f"{roller} rolled {expression}{when}" + (f" ({label})" if label else "")
        case Note(text=text):
            return f"Note: {text}"
        case Mark(name=name):
            return f"Mark: {name}"
        case SetClock(time=time, mode=mode, span=span):
            return f"The clock is set to {format_time(time)}, {mode}, span {format_duration(span)}"
        case Wait(who=who, until=until):
            return f"{story.name(who)} waits until {format_time(until)}"
        case AddCharacter(name=name):
            return f"New character: {name}"
        case AddTrainer(name=name):
            return f"New trainer: {name}"
        case SetSheet(who=who):
            return f"{story.name(who)}'s sheet is changed"
        case Rename(name=name):
            return f"A character is renamed {name}"
        case Retire(who=who):
            return f"{story.name(who)} retires"
        case RemoveTrainer(who=who):
            return f"The trainer {story.name(who)} is removed"
        case RevealRow(who=who):
            return f"The row that {story.name(who)} rolled is revealed"
        case SetRule(setting=setting, value=value):
            return f"{setting} is set to {format_setting(value)}"
        case Define(kind=kind, name=name, values=values):
            return f"The {kind} {name} is defined" + (f": {', '.join(values)}" if values else "")
    return None


def tell(event: Event, story: Story) -> None:
    match event:
        case Activity(start=start, minutes=minutes):
            story.when, story.end = format_time(start), start + minutes
        case RowRevealed(text=text):
            story.effects.append(text)
        case Rolled(total=total) | RollImported(total=total):
            dice = "; ".join(_thrown(each, story) for each in event.thrown)
            story.sums.append(Sum("Roll", dice or "no dice", total))
            story.gist.append(str(total))
            story.facts["total"] = int(total) if _WHOLE(str(total)) else total
        case SheetSet(values=values):
            pairs = (f"{key} {value_text(story.game, key, values[key])}" for key in sorted(values))
            story.effects.append(f"Set: {', '.join(pairs)}.")
        case SheetAdjusted(key=key, by=by):
            story.effects.append(f"{key} {by:+}.")


def _thrown(thrown: RolledGroup, story: Story) -> str:
    sources = [next(story.sources) for _ in thrown.faces]
    dropped, parts = set(thrown.dropped), []
    for index, face in enumerate(thrown.faces):
        last_of_its_source = sources[index + 1 : index + 2] != [sources[index]]
        text = f"{face} dropped" if index in dropped else str(face)
        parts.append(f"{text} ({sources[index]})" if last_of_its_source else text)
    return f"{die_name(thrown.sides, thrown.low)}: {', '.join(parts)}"
