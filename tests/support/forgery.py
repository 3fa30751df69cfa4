"""Well-signed entries that the command line would never write."""

from msgspec import Raw

from ledger import outside
from ledger.game.dice.faces import Dice
from ledger.game.model import Scene
from ledger.history.entry import DiceSource, Entry, canonical
from ledger.history.membership.commands import member_id
from ledger.history.membership.device import Key
from ledger.storage.journal.ownership import new_journal
from ledger.storage.journal.yaml_writer import entry_text


def forge(seat, command, *, events=None, parents=None, key=None, faces=None, **fields):
    """Puts an entry in a journal of its own. Unless given, its events are the honest ones."""

    def write(campaign):
        signer, game = key or seat.key, campaign.game
        if faces is not None:
            role = campaign.roster.grant_of(seat.key.device)
            member = role.member if role else "nobody"
            fields["dice"] = DiceSource("00", member, faces)
        claimed = events
        if claimed is None:
            claimed = list(command.decide(Scene(game, game.now, Dice("00", faces or ()))))
        entry = Entry(
            *(signer.device, new_journal(), 1, outside.now(), Raw(canonical(command))),
            parents=tuple(campaign.timeline.head.heads if parents is None else parents),
            events=Raw(canonical(claimed)),
            **fields,
        )
        signed = signer.sign(canonical(entry))
        path = seat.folder / "journal" / f"forged-{entry.journal}" / "000001.yaml"
        path.parent.mkdir()
        path.write_bytes(entry_text(signed))
        return signed.id

    return seat.copy.use(write)


def stranger():
    return Key(outside.random_bytes(32))


def id_of(seat, name):
    return seat.copy.use(lambda campaign: campaign.game.character_named(name).id)


def heads(seat):
    return seat.copy.use(lambda campaign: list(campaign.timeline.head.heads))


def sealed_throw(seat, name, link):
    def chain(campaign):
        chains = campaign.timeline.state.seals.chains
        return next(id for id, each in chains.items() if each.device == seat.key.device)

    return DiceSource(
        outside.random_bytes(8).hex(), member_id(name), chain=seat.copy.use(chain), link=link
    )
