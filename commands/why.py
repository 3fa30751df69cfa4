"""The reasons behind an entry, or a value on a sheet."""

from commands.actor import Request, query
from commands.entering import seen_by
from ledger.errors import Refusal
from ledger.game.forms import characters
from ledger.game.names import fold
from ledger.game.sheets.schema import schema_of
from ledger.steps import BLANK, Step
from projections.lookup import entry_named
from projections.why.entry import Explanation, explain
from projections.why.value import Derivation, derive


@query
def of_entry(request: Request, entry: str) -> Explanation:
    try:
        node = entry_named(request.timeline, entry)
    except Refusal:
        if fold(entry) in map(fold, characters(request.game)):
            reason = "Say which value to explain, such as money or athletics."
            raise Refusal(reason, Step("why", subject=entry, key=BLANK)) from None
        raise
    return explain(request.campaign, seen_by(request, node.id))


@query
def of_value(request: Request, who: str, key: str) -> Derivation:
    game = request.game
    return derive(request.timeline, game.character_named(who), schema_of(game).key_named(game, key))
