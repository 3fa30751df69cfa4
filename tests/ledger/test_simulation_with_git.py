"""Two GM copies and three players act and sync in random order, through real git."""

import random

import pytest

from tests.support.group import Group, copy_of

CAST = {"Ana": "Mira", "Bo": "Tobin", "Sam": "Kesh"}
ACTIONS = (
    *("practice {} athletics --times 2", "train {} athletics --trainer Borin", "wait {} 2d"),
    *(
        "haven feat {} Cleave",
        "practice {} logic --times 2 --sealed",
        "haven feat {} Cleave --sealed",
    ),
)
TIME = ("clock advance 3d --span 3w", "haven turn")
MEDDLING = ("undo --yes", "redo --yes", "character set {} athletics=5", *ACTIONS[:4])


def pytest_generate_tests(metafunc):
    metafunc.parametrize("seed", range(50 if metafunc.config.getoption("--thorough") else 2))


@pytest.mark.usefixtures("dense_checkpoints")
def test_every_schedule_ends_with_one_digest_and_every_entry(table, tmp_path, seed):
    chance, honest = random.Random(seed), seed % 2 == 0
    group = Group(tmp_path, *CAST, gm=table)
    table.script(
        *(f"character set {who} player={name}" for name, who in CAST.items()), "haven turn"
    )
    table.run("sync")
    second = group.recovered(table, "second-gm")
    group.sync(second)

    written, plays = set(), dict(zip(group.players, CAST.values(), strict=True))
    codes = []
    for _ in range(45):
        seat = chance.choice([table, second, *group.players])
        if chance.random() < 0.3:
            seat.run("sync")
            continue
        choices = ACTIONS if seat in plays else (TIME if honest else TIME + MEDDLING)
        who = plays.get(seat) or chance.choice(list(CAST.values()))
        codes.append(seat.call(chance.choice(choices).format(who)).code)
        written |= {entry.id for entry in seat.log()}

    assert set(codes) <= {0, 1}
    assert codes.count(0) >= len(codes) / 3
    digest, log = group.sync(second), table.log()
    assert written <= {entry.id for entry in log}
    for seat in (second, *group.players, copy_of(table, tmp_path, "fresh")):
        assert (seat.log(), seat.run("replay").digest) == (log, digest)
    assert table.faults() == []
    assert not honest or {entry.status for entry in log} == {"applied"}
