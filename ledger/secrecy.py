"""Secret rolls and hidden tables: committed to in the open, and readable by one key alone."""

from collections.abc import Iterator, Sequence

import msgspec
from msgspec import Struct

from ledger import outside
from ledger.campaign import Campaign
from ledger.casting import Cast, dice_for, new_throw, refuse_if_risky, refuse_useless_faces
from ledger.errors import Refusal, hint
from ledger.game.dice import Dice
from ledger.game.haven.tables import AddTable, RevealRow, RowRevealed, row_hash
from ledger.game.names import check_text
from ledger.game.rolls import Roll, roll
from ledger.game.state import Game, Row
from ledger.history.entry import SHORT
from ledger.history.graph import Node
from ledger.history.record import command_of
from ledger.history.secret import RevealRoll, RollInSecret, Secret

_BLOCK = 1024  # boxes are padded to a multiple of this, so that their length tells nothing


class HiddenRow(Struct, frozen=True):
    salt: str
    text: str


def roll_in_secret(
    campaign: Campaign, plain: Roll, how: Cast, note: str = ""
) -> tuple[str, Secret]:
    if how.sealed:
        raise Refusal("A sealed roll is made in the open. Leave out --secret or --sealed.")
    throw = new_throw(campaign, plain, how)
    if throw.faces and not campaign.is_gm and campaign.game.rules.player_dice != "any":
        raise Refusal("Players cannot type faces in this campaign. Leave out --dice.")
    if note:
        check_text(note, "note")
    if how.roll_rest or how.faces is None:
        refuse_if_risky(plain)
    dice = dice_for(campaign, throw, how)
    roll(plain.expression, dice)
    refuse_useless_faces(campaign.game, plain, throw.faces, dice.rolled)
    secret = Secret(outside.random_bytes(16).hex(), plain.expression, throw, note)
    box = _lock(campaign, secret)
    command = RollInSecret(secret.commitment, box, expression=plain.expression, who=plain.who)
    id = campaign.order(command)
    campaign.rolled += bool(id) and dice.rolled > len(throw.faces)
    return id, secret


def secret_of(campaign: Campaign, node: Node) -> Secret:
    command = command_of(campaign.timeline, node)
    if not isinstance(command, RollInSecret):
        raise Refusal(
            f"{node.id[:SHORT]} is not a secret roll.", hint("log", "--type", "secret-roll")
        )
    text = campaign.key.unlock(command.box)
    if text is None:
        raise Refusal(
            f"Only the device that rolled {node.id[:SHORT]} can read it. "
            f"Ask {campaign.game.name_of(node.member)} to reveal it."
        )
    return msgspec.json.decode(text, type=Secret)


def reveal_roll(campaign: Campaign, node: Node, note: str = "") -> str:
    secret = secret_of(campaign, node)
    for later in campaign.timeline.about(node.id):
        if later.kind == RevealRoll.stored_name() and not campaign.timeline.verdict(later.id):
            shown = hint("why", later.id[:SHORT])
            raise Refusal(f"{node.id[:SHORT]} is already revealed.", shown)
    note = ". ".join(filter(None, [secret.note, note]))
    draft = campaign.draft(RevealRoll(node.id, secret.expression, secret.salt), secret.dice, note)
    return campaign.propose(
        draft, campaign.decide(draft, Dice(secret.dice.seed, secret.dice.faces))
    )


def hidden_table(campaign: Campaign, name: str, rows: Sequence[Row]) -> AddTable:
    for row in rows:
        check_text(row.text, "table row")
    hidden = [HiddenRow(outside.random_bytes(16).hex(), row.text) for row in rows]
    hashes = (row_hash(each.salt, each.text) for each in hidden)
    public = tuple(Row(row.upto, hash=hash) for row, hash in zip(rows, hashes, strict=True))
    return AddTable(name, public, _lock(campaign, hidden))


def readable_rows(campaign: Campaign) -> dict[str, HiddenRow]:
    """By hash, the rows of every hidden table that this device added."""
    return {row_hash(row.salt, row.text): row for row in _own_rows(campaign)}


def owed_reveals(campaign: Campaign, game: Game) -> list[RevealRow]:
    """For each hidden row that a character has rolled, where this device can read it."""
    rolled = {(who.id, hash) for who in game.characters.values() for hash in who.hidden.values()}
    rows = readable_rows(campaign) if rolled and campaign.is_gm else {}
    return [RevealRow(w, h, rows[h].salt, rows[h].text) for w, h in sorted(rolled) if h in rows]


def reveal_rows(campaign: Campaign) -> list[str]:
    """A reveal cannot be undone, so this waits until the campaign is about to be shared."""
    return [campaign.order(reveal) for reveal in owed_reveals(campaign, campaign.game)]


def reveal_row(campaign: Campaign, node: Node) -> str:
    """Reveals the row that one entry rolled."""
    for reveal in owed_reveals(campaign, campaign.game):
        who = campaign.game.characters[reveal.who]
        if any(who.causes[k] == node.id[:SHORT] for k, h in who.hidden.items() if h == reveal.hash):
            return campaign.order(reveal)
    raise Refusal(
        f"{node.id[:SHORT]} has no hidden row that this device could reveal.",
        hint("why", node.id[:SHORT]),
    )


def with_rows_read(campaign: Campaign, game: Game) -> Game:
    """A game as the keeper of its hidden tables sees it."""
    if reveals := owed_reveals(campaign, game):
        game = game.copied()
    for each in reveals:
        RowRevealed(each.who, each.hash, each.text).apply(game, "")
    return game


def _own_rows(campaign: Campaign) -> Iterator[HiddenRow]:
    for node in campaign.timeline.of_kind(AddTable.stored_name()):
        table = command_of(campaign.timeline, node) if node.device == campaign.device else None
        if isinstance(table, AddTable) and (text := campaign.key.unlock(table.box)):
            yield from msgspec.json.decode(text, type=list[HiddenRow])


def _lock(campaign: Campaign, secret: object) -> str:
    text = msgspec.json.encode(secret)
    return campaign.key.lock(text + b" " * (-len(text) % _BLOCK), outside.random_bytes(24))
