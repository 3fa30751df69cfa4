"""Proposing a command that rolls: with typed faces, the ledger's dice, or sealed ones."""

from typing import NamedTuple

from msgspec.structs import replace

from ledger import outside
from ledger.campaign import Campaign, Draft
from ledger.errors import Refusal
from ledger.game.dice import Dice, check_face
from ledger.game.model import Command, Event
from ledger.game.roll_checks import check_rollable
from ledger.game.rolls import Roll
from ledger.game.state import Game
from ledger.history.entry import Throw
from ledger.sealing import foresee, next_link


class Cast(NamedTuple):
    """How someone wants to roll."""

    faces: tuple[int, ...] | None = None
    roll_rest: bool = False
    sealed: bool = False
    by: str = ""  # a member, if not the usual roller
    spare: bool = False  # faces left over are for a later roll, not this one


def cast(
    campaign: Campaign, command: Command, how: Cast, note: str = "", during: str = ""
) -> tuple[str, list[Event]]:
    """The new entry's id and its events; for a sealed one, those that can be foreseen."""
    throw = new_throw(campaign, command, how)
    by_policy = campaign.game.rules.player_dice == "sealed" and not campaign.is_gm
    if how.sealed or how.roll_rest or how.faces is None:
        refuse_if_risky(command)
    if how.sealed or (by_policy and not how.faces):
        if how.faces:
            raise Refusal("Sealed dice cannot be typed in. Leave out --dice or --sealed.")
        draft = campaign.draft(command, next_link(campaign, throw), note, during)
        foreseen = foresee(campaign, draft)
        return campaign.propose(draft, []), foreseen

    draft = campaign.draft(command, throw, note, during)
    dice = dice_for(campaign, throw, how)
    events = campaign.decide(draft, dice)
    if how.spare:
        throw = replace(throw, faces=throw.faces[: dice.rolled])
        draft = Draft(draft.node, replace(draft.entry, dice=throw), command)
    refuse_useless_faces(campaign.game, command, throw.faces, dice.rolled)
    unforeseen, by_ledger = campaign.unforeseen, dice.rolled > len(throw.faces)
    if unforeseen is None:
        campaign.rolled += by_ledger
    elif unforeseen.intersection(command.characters()):
        events = [event for event in events if event.certain]
        unforeseen.update(command.characters())
    elif by_ledger:
        unforeseen.update(command.characters())
        return campaign.propose(draft, [event for event in events if event.certain]), events
    return campaign.propose(draft, events), events


def refuse_if_risky(command: Command) -> None:
    if isinstance(command, Roll):
        check_rollable(command.expression)


def new_throw(campaign: Campaign, command: Command, how: Cast) -> Throw:
    """A fresh seed. The roller is the character's player, or else the author."""
    author = campaign.member()
    sheets = filter(None, map(campaign.game.characters.get, command.characters()[:1]))
    player = next((who.texts.get("player") for who in sheets), None) if campaign.is_gm else None
    return Throw(outside.random_bytes(16).hex(), how.by or player or author, how.faces or ())


def dice_for(campaign: Campaign, throw: Throw, how: Cast) -> Dice:
    """Once faces are typed, the seed rolls no more unless asked to."""
    seed = throw.seed if campaign.unforeseen is None else "rehearsal"
    return Dice(seed if how.faces is None or how.roll_rest else None, throw.faces)


def refuse_useless_faces(game: Game, command: Command, faces: tuple[int, ...], rolled: int) -> None:
    """A face that this roll did not need is kept, if some other result would have needed it."""
    possible = command.most_dice(game)
    most = rolled if possible is None else len(possible)
    if len(faces) > most:
        raise Refusal(
            f"That is {len(faces)} faces, and this can use {most} at most. "
            "Give only the dice that were rolled for it."
        )
    for face, sides in zip(faces, possible or (), strict=False):
        check_face(face, sides)
