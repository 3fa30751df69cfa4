from tests.support.group import copy_of, hand_over, seat_in
from tests.support.seat import git, unwrapped


def test_each_step_of_joining_prints_the_next(table, tmp_path):
    git(tmp_path, "init", "--quiet", "--bare", "remote.git")
    remote, ana = tmp_path / "remote.git", seat_in(tmp_path, "ana")
    assert f"rollbook join {remote} --as NAME" in table.says("sync --remote remote.git")
    asked = ana.says(f"join {remote} ana --as Ana")
    mark = ana.run("key").fingerprint
    assert f"rollbook member admit Ana --device {mark}" in asked
    assert "not admitted this device" in ana.refusal("note hello")
    assert f"Ana asks to join, on device {mark}" in table.says("sync")
    assert "rollbook sync" in table.says(f"member admit Ana --device {mark}")
    table.run("sync")
    ana.run("sync")
    assert ana.run("note hello").author == "Ana"


def test_a_request_keeps_its_place_in_the_log_once_answered(group):
    latest = group.gm.run("note latest")
    assert group.gm.run("log -n 1")[0].id == latest.id


def test_two_devices_under_one_name_must_be_told_apart(group):
    first, second = group.asking("Zed", "zed"), group.asking("Zed", "impostor")
    group.gm.run("sync")
    said = group.gm.refusal("member admit Zed")
    assert all(seat.run("key").fingerprint in said for seat in (first, second))
    group.gm.run(["member", "admit", "Zed", "--device", first.run("key").fingerprint])
    assert "already has a device" in group.gm.refusal("member admit Zed")
    group.gm.run(["member", "remove", "Zed", "--device", second.run("key").fingerprint])
    assert group.gm.run("status").requests == []


def test_no_key_or_store_reaches_the_repository(group):
    group.sync()
    names = git(group.remote, "log", "--all", "--name-only", "--format=").split()
    others = {name for name in names if not name.startswith("journal/")}
    assert others == {".gitattributes", "README.md", "rollbook.json"}
    history = git(group.remote, "log", "--all", "-p")
    for seat in (group.gm, *group.players):
        assert seat.key.seed.hex() not in history


def test_keys_are_never_kept_inside_the_campaign(tmp_path):
    gm = seat_in(tmp_path, "gail")
    gm.home = gm.folder / "data"
    assert "inside the campaign folder" in unwrapped(gm.call(["init", gm.folder, "--gm", "G"]).err)
    assert not gm.folder.exists()


def test_a_folder_on_a_shared_drive_needs_no_git(table, tmp_path):
    ana = copy_of(table, tmp_path, "ana")
    ana.run("join --as Ana")
    hand_over(ana, table)
    table.run("member admit Ana")
    hand_over(table, ana)
    assert ana.run("note hello").author == "Ana"
