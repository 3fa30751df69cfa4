import pytest

from tests.support.group import Group


def test_sync_tells_who_did_what_and_what_was_late(group):
    group.ana.run("practice Mira athletics --dice 10,3")
    group.gm.run("clock advance 3d")
    group.ana.run("sync")
    said = group.gm.says("sync")
    assert "From Ana: 1 entry, 1 late" in said
    assert "Mira practises Athletics: rolled 10, success" in said


def test_offline_play_survives_the_gm_moving_time_on(group):
    group.ana.script("practice Mira athletics --times 6", "train Mira athletics --trainer Borin")
    group.sam.script("haven tool Kesh picks --dice 20", "wait Kesh 5w")
    group.gm.script("clock advance 9w --mode exploration", "haven turn")
    group.gm.run("sync")
    group.sync()
    assert {entry.status for entry in group.sam.log()} == {"applied"}
    assert group.sam.run("haven tool Kesh picks").game_time == "turn 2"


@pytest.mark.parametrize(
    "last", ["haven tool Kesh picks --dice 20", "practice Kesh logic --dice 9"]
)
def test_two_copies_that_spend_the_last_action_agree_which_was_refused(group, last):
    group.gm.run("rules set newera.practice-per-week 1")
    group.sync()
    theirs, gms = group.sam.run(last), group.gm.run(last)
    group.gm.run("sync")
    assert "Outcomes that changed" in group.sam.says("sync")
    group.sync()
    for seat in (group.gm, group.sam):
        assert [seat.entry(each.id).status for each in (gms, theirs)] == ["applied", "refused"]
        assert [each.id for each in seat.run("review")] == [theirs.id]
    assert group.gm.verify().findings[0].severity == "notice"


def test_a_second_sync_changes_nothing(group):
    group.ana.run("roll d20")
    group.sam.run("roll d20")
    group.sync()
    for seat in (group.gm, *group.players):
        before = seat.git("rev-parse", "HEAD"), [p.stat().st_mtime_ns for p in seat.journals()]
        assert seat.run("sync").received == 0
        assert (
            seat.git("rev-parse", "HEAD"),
            [p.stat().st_mtime_ns for p in seat.journals()],
        ) == before
        assert seat.git("status", "--porcelain") == ""


def test_a_roll_has_the_same_faces_on_every_copy(group):
    rolled = group.ana.run("roll 10d20")
    group.sync()
    assert group.sam.entry(rolled.id).dice == rolled.dice


def test_plain_git_works_in_place_of_sync_and_changes_are_announced(group):
    for seat in (group.gm, group.sam):
        seat.run("haven tool Kesh picks --dice 20")
        seat.git("add", "-A")
        seat.git("commit", "-m", "Play")
        seat.git("pull", "--no-rebase", "--no-edit")
        seat.git("push")
    assert "changed these outcomes" in group.sam.warnings()
    group.gm.git("pull")
    assert group.gm.digest == group.sam.digest


def test_a_wall_clock_a_year_out_does_not_affect_the_order(group, world):
    first = group.ana.run("note first")
    group.sync()
    world.pass_time(days=-365)
    second = group.sam.run("note second")
    group.sync()
    assert [each.id for each in group.gm.run("log --type note")] == [first.id, second.id]


def test_watch_keeps_syncing(tmp_path):
    group = Group(tmp_path, "Ana")
    group.sync()
    with group.gm.spawn("sync --watch --every 0.1") as watcher:
        try:
            for text in ("ahoy", "avast"):
                group.players[0].run(["note", text])
                group.players[0].run("sync")
                assert any(text in line for line in watcher.stdout)
        finally:
            watcher.kill()


def test_changes_that_read_alike_are_each_announced_in_full(group):
    group.ana.script(*["check Mira logic --dc 10 --dice 9"] * 2)
    group.gm.run("character set Mira logic=1")
    group.gm.run("sync")
    group.ana.git("pull")
    said = group.ana.warnings()
    assert (said.count("was rolled 9, failure"), said.count("now rolled 9, success")) == (2, 2)
