"""What every campaign has, in words: sheets, the clock, settings, free rolls and notes."""

import re

from ledger.game import levels, rolls, sheets, timekeeping, world
from ledger.game.clock import format_duration, format_time
from ledger.game.dice import die_name
from ledger.game.model import Command, Event
from ledger.game.settings import format_setting
from ledger.game.words import count
from projections.telling.story import Story, title, value_text

_WHOLE = re.compile(r"-?[0-9]{1,16}").fullmatch


def headline(command: Command, story: Story) -> str | None:
    match command:
        case rolls.Roll(expression=expression, who=who):
            return f"{story.name(who) if who else story.author} rolls {expression}"
        case rolls.ImportRoll(roller=roller, expression=expression, time=time, label=label):
            when = f" on {time.partition('T')[0]}" if time else ""
            return f"{roller} rolled {expression}{when}" + (f" ({label})" if label else "")
        case rolls.Note(text=text):
            return f"Note: {text}"
        case rolls.Mark(name=name):
            return f"Mark: {name}"
        case timekeeping.SetClock(time=time, mode=mode, span=span):
            return f"The clock is set to {format_time(time)}, {mode}, span {format_duration(span)}"
        case timekeeping.Wait(who=who, until=until):
            return f"{story.name(who)} waits until {format_time(until)}"
        case sheets.AddCharacter(name=name):
            return f"New character: {name}"
        case sheets.AddTrainer(name=name):
            return f"New trainer: {name}"
        case sheets.SetSheet(who=who):
            return f"{story.name(who)}'s sheet is changed"
        case sheets.Rename(name=name):
            return f"A character is renamed {name}"
        case sheets.Retire(who=who):
            return f"{story.name(who)} retires"
        case sheets.RemoveTrainer(who=who):
            return f"The trainer {story.name(who)} is removed"
        case world.SetRule(setting=setting, value=value):
            return f"{setting} is set to {format_setting(value)}"
        case world.Define(kind=kind, name=name, values=values):
            return f"The {kind} {name} is defined" + (f": {', '.join(values)}" if values else "")
    return None


def tell(event: Event, story: Story) -> bool:
    match event:
        case levels.PointsGained(skill=skill, points=points, faces=faces):
            if faces:
                story.sums.append(("Points", " + ".join(map(story.die, faces)), f"= {points}", ""))
            story.effects.append(f"{title(skill)} gains {count(points, 'point')}.")
        case levels.SkillIncreased(skill=skill, to=level, cost=cost):
            spent = f", for {cost} points" if cost else ""
            story.effects.append(f"{title(skill)} {level - 1} → {level}{spent}.")
            story.gist.append(f"level {level}")
        case rolls.Rolled(total=total) | rolls.RollImported(total=total):
            dice = "; ".join(_thrown(each, story) for each in event.thrown)
            story.sums.append(("Roll", dice or "no dice", f"= {total}", ""))
            story.gist.append(str(total))
            story.facts["total"] = int(total) if _WHOLE(str(total)) else total
        case sheets.SheetSet(values=values):
            pairs = (f"{key} {value_text(story.game, key, values[key])}" for key in sorted(values))
            story.effects.append(f"Set: {', '.join(pairs)}.")
        case sheets.SheetAdjusted(key=key, by=by):
            story.effects.append(f"{key} {by:+}.")
        case _:
            return False
    return True


def _thrown(thrown: rolls.Thrown, story: Story) -> str:
    sources = [next(story.sources) for _ in thrown.faces]
    dropped, parts = set(thrown.dropped), []
    for index, face in enumerate(thrown.faces):
        last_of_its_source = sources[index + 1 : index + 2] != [sources[index]]
        text = f"{face} dropped" if index in dropped else str(face)
        parts.append(f"{text} ({sources[index]})" if last_of_its_source else text)
    return f"{die_name(thrown.sides, thrown.low)}: {', '.join(parts)}"
