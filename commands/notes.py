"""Notes and marks."""

from commands.actor import Request, action
from commands.entering import enter
from ledger.errors import Refusal
from ledger.game.names import fold
from ledger.game.notes import Mark, Note
from ledger.history.entry import SHORT
from ledger.steps import Step
from projections.entries import EntryView
from projections.lookup import marks


@action
def note(request: Request, text: str) -> EntryView:
    return enter(request, Note(text))


@action
def mark(request: Request, name: str) -> EntryView:
    for taken, node in marks(request.timeline).items():
        if fold(taken) == fold(name):
            short = node.id[:SHORT]
            raise Refusal(
                f'There is already a mark "{taken}" ({short}). Choose another name, or undo it.',
                Step.for_gm("undo", entry=short),
            )
    return enter(request, Mark(name))
