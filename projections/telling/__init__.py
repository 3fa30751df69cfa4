"""Commands and events in the players' words, with the working of every roll."""

from collections.abc import Sequence

from ledger.game.model import Command, Event
from projections.telling import haven, history, newera, table
from projections.telling.story import Story

# Each has `headline(command, story)` and `tell(event, story)`, and passes over what is not its own.
TELLERS = (newera, haven, table, history)


def narrate(story: Story, kind: str, command: Command | None, events: Sequence[Event]) -> None:
    headlines = (teller.headline(command, story) for teller in TELLERS if command)
    story.headline = next(filter(None, headlines), f"An unknown command ({kind})")
    for event in events:
        any(teller.tell(event, story) for teller in TELLERS)
