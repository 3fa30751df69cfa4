"""What a GM should look at in an entry that counts. None of it bears on the verdict."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from ledger.game.model import Event
from ledger.game.time.clock import Clock, Moment, Turn, format_time
from ledger.game.time.timekeeping import Activity, Waited
from ledger.history.entry import Entry
from ledger.history.verdict import Verdict


def concerns_of(entry: Entry, verdict: Verdict, moments: Iterable[Moment]) -> Iterator[str]:
    """`moments` are those before the entry's place, from the last back."""
    if verdict.status not in ("applied", "rejudged"):
        return
    if verdict.concern:
        yield verdict.concern
    if verdict.moved > 0 and (start := _last_start(verdict.events)) is not None:
        recorded = format_time(start - verdict.moved)
        yield f"Moved: it was entered for {recorded}, and now starts at {format_time(start)}."
    period = None if entry.during else verdict.period
    if isinstance(period, Clock):
        clocks = takewhile(lambda each: each.serial > period.serial, (m.clock for m in moments))
        yield from _past_the_clock(verdict.events, period, clocks)
    elif isinstance(period, Turn):
        turns = takewhile(lambda each: each.serial > period.serial, (m.turn for m in moments))
        if any(each.serial == period.serial + 1 and not each.open for each in turns):
            yield f"It came in after the GM had ended turn {period.number}."


def _past_the_clock(events: Sequence[Event], seen: Clock, later: Iterable[Clock]) -> Iterator[str]:
    """A later setting cuts a span short, unless it allows that same time in that same mode."""
    start = _last_start(events)
    if start is None:
        return
    clock = next((each for each in later if each.time <= start), None)
    if clock and (clock.mode != seen.mode or start >= clock.end):
        yield (
            f"It ran past the end of its {seen.mode}, which the GM cut short by setting the "
            f"clock to {format_time(clock.time)}, {clock.mode}, until {format_time(clock.end)}."
        )


def _last_start(events: Sequence[Event]) -> int | None:
    """The time that had to lie within the span."""
    for event in events:
        if isinstance(event, Activity):
            return event.start
        if isinstance(event, Waited):
            return event.until - 1
    return None
