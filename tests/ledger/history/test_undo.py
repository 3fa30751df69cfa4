from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.group import WORKED_EXAMPLES, copy_of, found

TRAIN = "train Mira athletics --trainer Borin"


def test_a_level_a_bill_and_a_lockout_go_back_together(table):
    before = table.sheet("Mira")
    entry = table.run(f"{TRAIN} --dice 12")
    undo = table.run("undo")
    assert table.sheet("Mira") == before
    assert [(e.id, e.status) for e in table.run("log -n 2")] == [
        (entry.id, "undone"),
        (undo.id, "applied"),
    ]


def test_undo_walks_back_and_redo_walks_forward(table):
    digests = [table.digest]
    for line in ("wait Mira 1h", "character set Mira money=1", "practice Mira logic"):
        table.run(line)
        digests.append(table.digest)
    for digest in digests[-2::-1]:
        table.run("undo")
        assert table.digest == digest
    for digest in digests[1:]:
        table.run("redo")
        assert table.digest == digest
    assert "nothing to redo" in table.refusal("redo")


def test_a_bare_undo_takes_back_a_whole_command(table):
    before = table.digest
    table.run("practice Mira athletics --times 4")
    assert table.says("undo").count("Mira practises") == 4
    assert table.digest == before


def test_undoing_an_old_entry_previews_what_it_changes(table):
    raised = table.run("character set Mira athletics=4")
    later = table.run("practice Mira athletics --dice 9,3")
    said = table.refusal(f"undo {raised.id[:6]}")
    assert later.id[:8] in said
    assert "success (15 against 15)" in said
    assert "failure (14 against 15)" in said

    table.run(f"undo {raised.id} --yes")
    assert table.entry(later.id).status == "rejudged"
    assert table.sheet("Mira").skills.athletics.points == 0
    assert table.run("review") == []


def test_keep_later_leaves_later_outcomes_alone(table):
    raised = table.run("character set Mira athletics=4")
    later = table.run("practice Mira athletics --dice 9,3")
    table.run(f"undo {raised.id} --keep-later")
    assert table.entry(later.id).status == "kept"
    assert table.sheet("Mira").skills.athletics.items() >= {"level": 3, "points": 3}.items()


def test_a_shift_in_start_time_alone_changes_no_outcome(table):
    wait = table.run("wait Mira 5h")
    later = table.run("practice Mira logic --dice 10")
    table.run(f"undo {wait.id}")
    entry = table.entry(later.id)
    assert (entry.status, entry.game_time) == ("applied", "day 1 00:00")


def test_a_rejudged_entry_that_needs_another_die_gets_the_same_one_everywhere(table, tmp_path):
    weak = table.run("character set Mira athletics=0")
    later = table.run("practice Mira athletics --dice 10")
    table.run(f"undo {weak.id} --yes")
    dice = table.entry(later.id).dice
    assert [die.source for die in dice] == ["table", "local"]
    assert copy_of(table, tmp_path, "other").entry(later.id).dice == dice


def test_membership_and_rulings_cannot_be_undone(table):
    member = table.run("member add Sam")
    assert "cannot be undone" in table.refusal(f"undo {member.id}")
    assert "cannot be undone" in table.refusal(
        f"undo {table.run(['undo', table.log()[1].id, '--yes']).id}"
    )


def test_a_player_may_undo_only_what_is_harmless(group):
    ana = group.ana
    wait = ana.run("wait Mira 1h")
    ana.run("undo")
    ana.run("redo")
    rolled = ana.run("practice Mira logic")
    assert "rolled dice" in ana.refusal("undo")
    assert "names the same character" in ana.refusal(f"undo {wait.id}")
    assert f"rollbook dispute {rolled.id[:8]}" in ana.refusal(f"undo {rolled.id}")

    note = ana.run("note hello")
    group.sync()
    assert "not your entry" in group.sam.refusal(f"undo {note.id}")
    group.gm.run(f"undo {note.id}")
    group.sync()
    assert "A GM has ruled" in ana.refusal(f"redo {note.id}")


ACTIONS = st.sampled_from(
    [
        *("practice Mira athletics", "practice Tobin athletics --times 3", TRAIN),
        *("train Tobin athletics --trainer Borin --helper Mira", "wait Mira 3d"),
        *(
            "clock advance 2d --mode resting --span 1w",
            "clock advance 1w --mode downtime --span 2w",
        ),
        *(
            "haven turn",
            "haven end",
            "haven feat Kesh Cleave --pool a",
            "haven save Kesh law --pool b",
        ),
        *("character set Mira money+=60", "character set Tobin athletics.points+=9"),
        *("rules set newera.practice-difficulty 8", "character retire Tobin"),
        *("undo", "redo", "undo {}", "redo {}", "undo {} --keep-later"),
        *("ruling amend {} --dice 20", "ruling keep {}", "ruling accept {}"),
    ]
)


@settings(max_examples=40)
@given(steps=st.lists(st.tuples(ACTIONS, st.integers(0, 1000)), min_size=8, max_size=25))
def test_the_cached_state_always_equals_a_replay_from_nothing(
    tmp_path_factory, dense_checkpoints, steps
):
    directory = tmp_path_factory.mktemp("laws")
    gm = found(directory)
    gm.script(*WORKED_EXAMPLES)
    for line, pick in steps:
        ids = [entry.id for entry in gm.log()] if "{}" in line else [""]
        assert gm.call(line.format(ids[pick % len(ids)]) + " --yes").code in (0, 1)
    assert gm.run("replay").digest == gm.digest
    assert copy_of(gm, directory, "fresh").log() == gm.log()
    assert gm.faults() == []

    before = gm.digest
    if gm.call("undo --yes").code == 0:
        gm.run("redo --yes")
    assert gm.digest == before
