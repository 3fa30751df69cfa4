"""Membership, rulings and the workings of sealed and secret dice, in words."""

from ledger.game.model import Command, Event
from ledger.history import members, rulings, sealed, secret
from ledger.history.device import fingerprint
from ledger.history.entry import SHORT
from projections.telling.story import Story, value_text

_VERBS = {
    rulings.Undo: "undoes",
    rulings.Redo: "redoes",
    rulings.Amend: "amends",
    rulings.Keep: "keeps, as recorded,",
    rulings.Accept: "accepts the outcome of",
    rulings.Dismiss: "dismisses the dispute of",
}


def headline(command: Command, story: Story) -> str | None:
    author = story.author
    match command:
        case rulings.Ruling(entries=entries):
            more = f" and {len(entries) - 1} more" if len(entries) > 1 else ""
            how = _amendment(command, story) if isinstance(command, rulings.Amend) else ""
            return f"{author} {_VERBS[type(command)]} {entries[0][:SHORT]}{more}{how}"
        case rulings.Dispute(entry=entry, reason=reason):
            return f"{author} disputes {entry[:SHORT]}: {reason}"
        case members.Found(title=title, name=name):
            return f"{name} founds {title}"
        case members.Admit(name=name, device=device, gm=gm):
            return f"{name} is admitted{' as a GM' if gm else ''}, on device {fingerprint(device)}"
        case members.AddMember(name=name):
            return f"New member: {name}"
        case members.AskToJoin(name=name):
            return f"{name} asks to join"
        case members.Remove(member=member, leaves=leaves):
            name = story.name(member)
            return f"{name} is removed" if leaves else f"A device of {name}'s is removed"
        case members.Receipt():
            return f"{author} has seen everything so far"
        case members.RaiseFormat(format=format):
            return f"The campaign moves to format {format}"
        case sealed.IssueChain(device=device):
            return f"Sealed dice are issued to device {fingerprint(device)}"
        case sealed.Answer(entry=entry):
            return f"{author} answers the sealed action {entry[:SHORT]}"
        case secret.RollInSecret(expression=expression, who=who):
            return f"{story.name(who) if who else author} rolls {expression} in secret"
        case secret.RevealRoll(entry=entry, expression=expression):
            return f"{author} reveals the secret {expression} of {entry[:SHORT]}"
    return None


def tell(event: Event, story: Story) -> bool:
    return False


def _amendment(amend: rulings.Amend, story: Story) -> str:
    parts = [f"dice {','.join(map(str, amend.faces))}"] if amend.faces else []
    parts += (f"{key} {value_text(story.game, key, value)}" for key, value in amend.set.items())
    parts += (f"{key} {by:+}" for key, by in amend.add.items())
    return f" to {', '.join(parts)}"
