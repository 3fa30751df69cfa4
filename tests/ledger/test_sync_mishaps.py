import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.group import found
from tests.support.seat import git, unwrapped


def test_simultaneous_pushes_lose_nothing(group):
    seats = [group.gm, *group.players]
    for _ in range(2):
        written = {seat.run("roll d20").id for seat in seats}
        with ThreadPoolExecutor() as pool:
            assert [each.code for each in pool.map(lambda s: s.process("sync"), seats)] == [0] * 3
        group.sync()
        assert written <= group.gm.ids()


@pytest.mark.parametrize("rewrite", ["rewind", "squash", "empty"])
def test_a_rewritten_remote_loses_nothing(group, rewrite):
    old = git(group.remote, "rev-parse", "main")
    group.ana.run("roll d20")
    group.sync()
    everything = group.gm.ids() | {group.sam.run("roll d6").id}
    if rewrite == "empty":
        git(group.remote, "update-ref", "-d", "refs/heads/main")
    else:
        squashed = git(group.remote, "commit-tree", "-m", "Squashed", f"{old}^{{tree}}")
        git(group.remote, "update-ref", "refs/heads/main", old if rewrite == "rewind" else squashed)
    group.sync()
    newcomer = group.asking("Zed")
    assert everything <= newcomer.ids()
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
    everything = group.gm.ids()
    harm(next(path for path in group.sam.journals() if "ana-" in path.parent.name))
    if pushed:
        group.sam.git("add", "-A")
        group.sam.git("commit", "-m", "Tidy up")
        group.sam.git("push")
    everything.add(group.ana.run("roll d20").id)
    group.sync()
    newcomer = group.asking("Zed")
    assert everything <= newcomer.ids()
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
    assert {lost.id, again.id, after.id} <= group.sam.ids()
    assert group.sam.verify().ok


def test_autocrlf_changes_nothing(group):
    ana = group.ana
    ana.git("config", "core.autocrlf", "true")
    ana.git("rm", ".gitattributes")
    shutil.rmtree(ana.folder / "journal")
    ana.git("checkout", "--", "journal")
    assert b"\r\n" in b"".join(ana.files().values())
    for _ in range(2):
        written = {seat.run("note 'two\nlines'").id for seat in (group.gm, *group.players)}
        group.sync()
    assert written <= group.ana.ids()
    assert group.ana.verify().findings == []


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
    assert rolled.id in group.gm.ids()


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
