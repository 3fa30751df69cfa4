import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.group import Group, copy_of, found, hand_over, seat_in
from tests.support.seat import git, unwrapped


def ids(seat):
    return {entry.id for entry in seat.log()}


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


def test_simultaneous_pushes_lose_nothing(group):
    seats = [group.gm, *group.players]
    for _ in range(2):
        written = {seat.run("roll d20").id for seat in seats}
        with ThreadPoolExecutor() as pool:
            assert [each.code for each in pool.map(lambda s: s.process("sync"), seats)] == [0] * 3
        group.sync()
        assert written <= ids(group.gm)


@pytest.mark.parametrize("rewrite", ["rewind", "squash", "empty"])
def test_a_rewritten_remote_loses_nothing(group, rewrite):
    old = git(group.remote, "rev-parse", "main")
    group.ana.run("roll d20")
    group.sync()
    everything = ids(group.gm) | {group.sam.run("roll d6").id}
    if rewrite == "empty":
        git(group.remote, "update-ref", "-d", "refs/heads/main")
    else:
        squashed = git(group.remote, "commit-tree", "-m", "Squashed", f"{old}^{{tree}}")
        git(group.remote, "update-ref", "refs/heads/main", old if rewrite == "rewind" else squashed)
    group.sync()
    newcomer = group.asking("Zed")
    assert everything <= ids(newcomer)
    assert newcomer.faults() == []


def truncate(path):
    path.write_bytes(path.read_bytes()[:-200])


@pytest.mark.parametrize("pushed", [False, True])
@pytest.mark.parametrize(
    "harm", [os.unlink, truncate, lambda path: path.rename(path.with_name("old.yaml"))]
)
def test_a_harmed_journal_loses_nothing(group, harm, pushed):
    group.ana.script("roll d20", "roll d20")
    group.sync()
    everything = ids(group.gm)
    harm(next(path for path in group.sam.journals() if "ana-" in path.parent.name))
    if pushed:
        group.sam.git("add", "-A")
        group.sam.git("commit", "-m", "Tidy up")
        group.sam.git("push")
    everything.add(group.ana.run("roll d20").id)
    group.sync()
    newcomer = group.asking("Zed")
    assert everything <= ids(newcomer)
    assert newcomer.faults() == group.sam.faults() == []


def test_a_restored_backup_forks_and_both_branches_are_kept(group, tmp_path):
    ana = group.ana
    ana.run("note before")
    for path in (ana.folder, ana.home):
        shutil.copytree(path, tmp_path / "backup" / path.name)
    lost = ana.run("note first")
    ana.run("sync")
    for path in (ana.folder, ana.home):
        shutil.rmtree(path)
        shutil.copytree(tmp_path / "backup" / path.name, path)
    again = ana.run("note second")
    assert "forks" in unwrapped(ana.call("sync").err)
    after = ana.run("note third")
    group.sync()
    assert {lost.id, again.id, after.id} <= ids(group.sam)
    assert group.sam.verify().ok


def test_autocrlf_changes_nothing(group):
    for seat in group.players:
        seat.git("config", "core.autocrlf", "true")
    (group.gm.folder / ".gitattributes").unlink()
    for _ in range(2):
        written = {seat.run("note 'two\nlines'").id for seat in (group.gm, *group.players)}
        group.sync()
    assert b"\r\n" in b"".join(group.ana.files().values())
    assert written <= ids(group.ana)
    assert group.ana.verify().findings == []


@pytest.fixture
def vault(tmp_path):
    vault = tmp_path / "vault"
    vault.mkdir()
    git(tmp_path, "init", "--quiet", "--bare", "--initial-branch=main", "remote.git")
    git(vault, "init", "--quiet", "--initial-branch=main")
    git(vault, "remote", "add", "origin", tmp_path / "remote.git")
    for name, text in {".gitignore": "journal/\nprivate.md\n", "plot.md": "Old\n"}.items():
        (vault / name).write_text(text)
    git(vault, "add", "-A")
    git(vault, "commit", "-m", "Notes")
    git(vault, "push", "-u", "origin", "main")
    gm = seat_in(tmp_path, "gail")
    gm.folder = vault / "games" / "tuesday"
    gm.run(["init", gm.folder, "--gm", "Gail"])
    return vault, gm


def test_sync_in_a_notes_vault_leaves_the_rest_alone(vault, tmp_path):
    vault, gm = vault
    for name in ("staged.md", "plot.md", "private.md", "games/tuesday/secrets.md"):
        (vault / name).write_text("A secret\n")
    git(vault, "add", "staged.md")
    gm.run("sync")
    ana = seat_in(tmp_path, "ana")
    ana.run(["join", tmp_path / "remote.git", ana.folder, "--as", "Ana"])
    assert gm.run("sync").requests[0].name == "Ana"

    assert git(vault, "status", "--porcelain").splitlines() == [
        *("M plot.md", "A  staged.md", "?? games/tuesday/secrets.md")
    ]
    assert (vault / "private.md").read_text() == "A secret\n"
    assert "A secret" not in git(tmp_path / "remote.git", "log", "-p", "--all")


def test_sync_will_not_push_other_commits(vault, tmp_path):
    vault, gm = vault
    (vault / "plot.md").write_text("A secret\n")
    git(vault, "commit", "-am", "Plot")
    assert "unpushed commits outside the campaign" in gm.refusal("sync")
    assert "A secret" not in git(tmp_path / "remote.git", "log", "-p", "--all")


def test_no_key_or_store_reaches_the_repository(group):
    group.sync()
    names = git(group.remote, "log", "--all", "--name-only", "--format=").split()
    others = {name for name in names if not name.startswith("journal/")}
    assert others == {".gitattributes", "README.md", "rollbook.json"}
    history = git(group.remote, "log", "--all", "-p")
    for seat in (group.gm, *group.players):
        assert seat.copy.use(lambda campaign: campaign.key.seed.hex()) not in history


def test_keys_are_never_kept_inside_the_campaign(tmp_path):
    gm = seat_in(tmp_path, "gail")
    gm.home = gm.folder / "data"
    assert "inside the campaign folder" in unwrapped(gm.call(["init", gm.folder, "--gm", "G"]).err)
    assert not gm.folder.exists()


def test_without_git_there_is_a_clear_message_and_play_goes_on(group, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "needs git" in group.ana.refusal("sync")
    assert group.ana.run("roll d20").status == "applied"
    assert group.ana.verify().ok


def test_an_unreachable_remote_loses_nothing(group):
    rolled = group.ana.run("roll d20")
    away = group.remote.rename(group.remote.with_name("away"))
    assert "Could not reach" in group.ana.refusal("sync")
    assert group.ana.run("status").unsynced == 1
    away.rename(group.remote)
    group.sync()
    assert rolled.id in ids(group.gm)


def test_a_denied_push_says_what_to_do(group):
    hook = group.remote / "hooks" / "pre-receive"
    hook.write_text("#!/bin/sh\necho read only >&2\nexit 1\n")
    hook.chmod(0o755)
    group.ana.run("roll d20")
    said = group.ana.refusal("sync")
    assert "write access" in said
    assert "rollbook export" in said


def test_another_campaigns_remote_is_refused(group, tmp_path):
    assert "different campaign" in found(tmp_path, "other").refusal(
        ["sync", "--remote", group.remote]
    )


def test_an_address_is_never_read_as_an_option(gm, tmp_path):
    assert "Could not reach" in gm.refusal(["sync", "--remote=--upload-pack=touch ran"])
    assert not list(tmp_path.rglob("ran"))


def test_a_folder_on_a_shared_drive_needs_no_git(table, tmp_path):
    ana = copy_of(table, tmp_path, "ana")
    ana.run("join --as Ana")
    hand_over(ana, table)
    table.run("member admit Ana")
    hand_over(table, ana)
    assert ana.run("note hello").author == "Ana"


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
