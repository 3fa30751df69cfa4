"""A GM and two players at one working copy, through the use cases alone. It runs by itself."""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from commands import audit, campaigns, characters, clock, log, members, notes, play, rolls
from commands.actor import Visitor
from ledger import outside
from ledger.history.membership.device import Key
from ledger.storage.home import Home

CAST = {"Ana": "Mira", "Sam": "Kesh"}


def seat_everyone(directory):
    gail = campaigns.start(Visitor(home=Home(directory / "home")), directory / "game", "Gail").actor
    players = [gail.but(key=Key(outside.random_bytes(32))) for _ in CAST]
    for player, (name, who) in zip(players, CAST.items(), strict=True):
        members.admit(gail, name, members.ask_to_join(player, name).fingerprint)
        characters.add(gail, who, [f"player={name}", "money=100"])
    clock.advance(gail, "0m", span="52w")
    return gail, *players


def play_at_once(gail, *players):
    """Returns the entries that each was told of."""

    def practise(actor, who):
        return play.act(actor, "check", {"who": who, "skill": "logic", "dc": 10})

    with ThreadPoolExecutor(6) as pool:
        jobs = []
        for _ in range(12):
            jobs += [
                pool.submit(practise, *pair) for pair in zip(players, CAST.values(), strict=True)
            ]
            jobs += [
                pool.submit(rolls.roll, gail, "d20"),
                pool.submit(notes.note, players[0], "Hm"),
            ]
        return [job.result() for job in jobs]


if __name__ == "__main__":
    gail, *players = seat_everyone(Path(sys.argv[1]))
    play_at_once(gail, *players)
    print(len(log.read(gail, everything=True).entries), audit.verify(gail).ok, *sys.modules)
