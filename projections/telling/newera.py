"""New Era's actions, in words."""

from ledger.game.clock import format_time
from ledger.game.model import Command, Event
from ledger.game.newera.checks import Check, Checked
from ledger.game.newera.practice import Confused, Practise
from ledger.game.newera.training import LockedOut, Paid, Train
from ledger.game.timekeeping import Activity
from projections.telling.story import Story, terms_text, title

_ORDER = ("level", "caster-level", "trainer", "str", "dex", "con", "int", "wis", "cha", "specialty")


def headline(command: Command, story: Story) -> str | None:
    match command:
        case Practise(who=who, skill=skill):
            return f"{story.name(who)} practises {title(skill)}"
        case Train(who=who, skill=skill, trainer=trainer):
            return f"{story.name(who)} trains {title(skill)} with {story.name(trainer)}"
        case Check(who=who, skill=skill):
            return f"{story.name(who)} checks {title(skill)}"
    return None


def tell(event: Event, story: Story) -> bool:
    match event:
        case Activity(start=start, minutes=minutes):
            story.when, story.end = format_time(start), start + minutes
        case Checked():
            _tell_check(event, story)
        case Confused(minutes=minutes):
            story.effects.append(f"Confused: no practice until {format_time(story.end + minutes)}.")
        case Paid(amount=amount):
            story.effects.append(f"Paid {amount}.")
        case LockedOut(skill=skill, minutes=minutes):
            until = format_time(story.end + minutes)
            story.effects.append(f"No more {title(skill)} training until {until}.")
        case _:
            return False
    return True


def _tell_check(check: Checked, story: Story) -> None:
    rolls = [("Roll", check.face, check.modifiers)]
    rolls += [(story.name(each.who)[:11], each.face, each.modifiers) for each in check.helpers]
    totals = [face + sum(terms.values()) for _, face, terms in rolls]
    for (label, face, terms), total in zip(rolls, totals, strict=True):
        story.sums.append((label, story.die(face) + terms_text(terms, _ORDER), f"= {total}", ""))
    if check.helpers:
        story.sums.append(("Together", " + ".join(map(str, totals)), f"= {check.total}", ""))

    rest = dict(check.against)
    against = f"{rest.pop('base', '')}{terms_text(rest, _ORDER)}"
    result = check.result.replace("-", " ")
    shown = f"{'=' if against else ' '} {check.difficulty}"
    story.sums.append(("Difficulty", against, shown, result.capitalize()))
    faces = ", ".join(str(face) for _, face, _ in rolls)
    story.gist.append(f"rolled {faces}, {result}")
    story.facts |= {"total": check.total, "difficulty": check.difficulty, "result": check.result}
