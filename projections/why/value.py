"""Why a sheet shows what it does: every change to one value, in lines that add up."""

from collections.abc import Iterator

from msgspec import Struct

from ledger.game.model import Event
from ledger.game.sheets.events import SheetAdjusted, SheetSet
from ledger.game.sheets.schema import schema_of
from ledger.game.sheets.values import value_text
from ledger.game.state import Character, Game, Value
from ledger.history.entry import SHORT
from ledger.storage.timeline.queries import Search, search
from ledger.storage.timeline.timeline import Timeline
from projections.entries import Judged, judged


class ValueChange(Struct):
    id: str
    time: str
    summary: str
    change: int | None  # None where the value is not a count
    value: Value | None
    note: str


class Derivation(Struct):
    character: str
    key: str
    value: Value | None
    lines: list[ValueChange]


def life_of(timeline: Timeline, id: str) -> Iterator[tuple[Judged, Event, Character]]:
    """Each event in effect on a character, with the sheet just after it. That sheet is reused."""

    def judged_at(each: Judged) -> int:
        answer = timeline.node(each.answer_id) if each.answer_id else None
        return (answer or each.node).place

    game = Game(timeline.state.game.format, rules=timeline.state.game.rules)
    entries = judged(timeline, search(timeline, Search(subject=id), backwards=False))
    for each in sorted(entries, key=judged_at):
        for event in each.effects:
            event.apply(game, each.node.id[:SHORT])
            if id in game.characters:
                yield each, event, game.characters[id]


def derive(timeline: Timeline, who: Character, key: str) -> Derivation:
    game, key = timeline.state.game, who.key_like(key)
    field, steps = schema_of(game)[key], []
    counted = field.kind == "number"

    def shown(sheet: Character) -> Value | None:
        value = sheet.get(key)
        if value is None:
            return field.default if counted and key != "money" else None
        return value if counted else value_text(game, key, value)

    before: Value | None = 0 if counted and key != "money" else None
    for each, event, sheet in life_of(timeline, who.id):
        if (after := shown(sheet)) != before:
            change = int(after or 0) - int(before or 0) if counted else None
            summary = each.story(()).headline
            if counted and not isinstance(event, SheetSet | SheetAdjusted):
                summary = ". ".join([summary, *each.story([event]).effects])
            steps.append(
                ValueChange(each.node.id, each.entry.time, summary, change, after, each.entry.note)
            )
            before = after
    return Derivation(who.name, key, shown(who), steps)
