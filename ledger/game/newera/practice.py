"""Practice: an hour alone with a skill, for points."""

from collections.abc import Iterator
from typing import NamedTuple

from ledger.errors import Refusal
from ledger.game.clock import DAY, HOUR, WEEK, Clock, format_time
from ledger.game.levels import gain_points
from ledger.game.model import CharacterEvent, Event, Exhausted, Scene
from ledger.game.newera.checks import SkillAction, modifiers, resolve
from ledger.game.settings import Rules
from ledger.game.skills import base_skill, top_level
from ledger.game.state import Attempt, Character, Game
from ledger.game.timekeeping import Activity, refuse_past_span, wait_hint


class Practised(Activity, frozen=True, tag="practised"):
    skill: str
    daily: bool = False  # it counts towards the daily limit

    def change(self, who: Character, entry: str) -> None:
        super().change(who, entry)
        while who.attempts and who.attempts[0].start <= self.start - WEEK:
            del who.attempts[0]
        who.attempts.append(Attempt(self.start, base_skill(self.skill), self.daily, entry))


class Confused(CharacterEvent, frozen=True, tag="confused"):
    minutes: int

    def change(self, who: Character, entry: str) -> None:
        who.put("confused", who.busy_until + self.minutes, entry)


class Practise(SkillAction, frozen=True, tag="practise"):
    under = "clock"
    patient: bool = False  # wait out confusion and limits instead of being refused

    def most_dice(self, game: Game) -> list[int]:
        return [20, 4, 4]

    def decide(self, scene: Scene) -> Iterator[Event]:
        game, clock, dice = scene.game, scene.moment.clock, scene.dice
        who, skill = game.character(self.who), self.checked_skill(game)
        if who.numbers.get(skill, 0) >= top_level(skill):
            raise Exhausted(
                f"{who.name} has {skill} {top_level(skill)}, the top level. Practise another skill."
            )
        start = who.time(scene.moment)
        if bar := max(bars(who, skill, start, clock, game.rules), default=None):
            if not self.patient:
                raise Refusal(bar.reason, wait_hint(who, start, bar.until, clock))
            start = bar.until
        refuse_past_span(who, start, clock)

        yield Practised(who.id, start, HOUR, skill, daily=clock.mode != "downtime")
        terms = modifiers(game, who, skill, self.bonus)
        check = resolve(scene, who, skill, dice.roll(20), terms, game.rules.practice_difficulty)
        yield check
        faces: tuple[int, ...]
        match check.result:
            case "critical-success":
                faces = (dice.roll(4), dice.roll(4))
                yield from gain_points(who, skill, sum(faces), game.rules, faces)
            case "success":
                faces = (dice.roll(4),)
                yield from gain_points(who, skill, sum(faces), game.rules, faces)
            case "critical-failure":
                yield Confused(who.id, DAY)


class Bar(NamedTuple):
    """Something that stops practice until a time."""

    until: int
    reason: str


def bars(who: Character, skill: str, now: int, clock: Clock, rules: Rules) -> Iterator[Bar]:
    if (until := who.numbers.get("confused", 0)) > now:
        cause = f"critical failure, {who.causes['confused']}"
        yield Bar(until, f"{who.name} is confused until {format_time(until)} ({cause}).")

    if clock.mode != "downtime" and len(who.attempts) >= rules.practice_per_day:
        today = [each for each in who.attempts if each.daily and now - each.start < DAY]
        if len(today) >= rules.practice_per_day:
            what = f"in 24 hours, the limit during {clock.mode}"
            yield _limit(who, today, rules.practice_per_day, DAY, what)

    if len(who.attempts) >= rules.practice_per_week:
        skill = base_skill(skill)
        this_week = [
            each for each in who.attempts if each.skill == skill and now - each.start < WEEK
        ]
        if len(this_week) >= rules.practice_per_week:
            what = f"at {skill} in 7 days, the limit for one skill"
            yield _limit(who, this_week, rules.practice_per_week, WEEK, what)


def _limit(who: Character, counted: list[Attempt], most: int, window: int, what: str) -> Bar:
    oldest = counted[-most]
    until = oldest.start + window
    return Bar(
        until,
        f"{who.name} has made {most} practice attempts {what}. "
        f"The oldest ({oldest.entry}) stops counting at {format_time(until)}.",
    )
