"""Who may give which command, and with which dice."""

from ledger.errors import Refusal, hint
from ledger.game.model import Command
from ledger.game.state import Game
from ledger.history.entry import Entry
from ledger.history.graph import Node
from ledger.history.secret import RevealRoll, RollInSecret


def check_system(game: Game, command: Command) -> None:
    if command.system and command.system not in game.rules.systems:
        raise Refusal(
            f"This campaign does not use the {command.system} rules. A GM can switch them on.",
            hint("rules", "set", "systems", ",".join([*game.rules.systems, command.system])),
        )


def check_rights(game: Game, node: Node, entry: Entry, command: Command) -> None:
    check_system(game, command)
    if command.rolls != (entry.dice is not None):
        raise Refusal("Its dice do not go with its command.")
    if node.gm:
        return
    if command.right == "gm":
        raise Refusal(f"Only a GM can do that ({node.kind}). Ask a GM to enter it.")

    options = command.gm_options()
    if entry.during:
        options.append("--during")
    if entry.dice and entry.dice.by != node.member:
        options.append("--rolled-by")
    if options:
        raise Refusal(f"Only a GM can give {' or '.join(options)}. Leave it out, or ask a GM.")
    for id in command.characters():
        who = game.character(id)
        if (player := who.texts.get("player")) != node.member:
            raise Refusal(
                f"{who.name} is played by {game.name_of(player) if player else 'the GM'}, and "
                "players act only for their own characters. Ask a GM to enter it."
            )
    _check_dice_policy(game, entry, command)


def _check_dice_policy(game: Game, entry: Entry, command: Command) -> None:
    policy, dice = game.rules.player_dice, entry.dice
    if policy == "any":
        return
    rule = f"dice.players is {policy}"
    if cause := game.causes.get("dice.players"):
        rule += f" ({cause})"
    if dice and dice.faces:
        raise Refusal(f"Players cannot type faces here: {rule}. Leave out --dice.")
    unsealed = dice and not dice.chain and not isinstance(command, RevealRoll)
    if policy == "sealed" and (unsealed or isinstance(command, RollInSecret)):
        raise Refusal(f"Players' rolls must be sealed here, and cannot be secret: {rule}.")
