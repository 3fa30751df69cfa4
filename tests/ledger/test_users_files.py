"""Rollbook never deletes, overwrites or sends what is not its own."""

import errno
import os
import shutil
from pathlib import Path

import pytest

from tests.support.forgery import forge, stranger
from tests.support.group import copy_of, hand_over, seat_in
from tests.support.repositories import bare, commit, joined, paths_ever_in, script
from tests.support.seat import git, unwrapped


def made_with_a_readme(directory):
    remote = bare(directory, "new.git")
    git(directory, "clone", "--quiet", remote, "host")
    for name in ("README.md", "LICENSE"):
        commit(directory / "host", name, "Made by the host")
    git(directory / "host", "push", "origin", "HEAD:main")
    return remote


def test_moving_to_a_new_remote_keeps_the_users_files(group, tmp_path):
    gm, remote = group.gm, made_with_a_readme(tmp_path)
    lore = commit(gm.folder, "lore.md", "Old gods")
    gm.git("push")
    gm.run("sync")
    assert gm.run(["sync", "--remote", remote]).sent
    assert ((gm.folder / "lore.md").read_text(), gm.git("rev-parse", "HEAD")) == ("Old gods", lore)
    assert git(remote, "show", "main:README.md") == "Made by the host"
    assert "lore.md" not in paths_ever_in(remote)
    assert gm.ids() <= joined(tmp_path, "Zed", "new.git").ids()
    assert gm.run("sync").requests[0].name == "Zed"


def test_a_first_remote_that_has_a_readme_leaves_a_clean_clone(gm, tmp_path):
    gm.run(["sync", "--remote", made_with_a_readme(tmp_path)])
    assert gm.git("status", "--porcelain", "--branch") == "## main...origin/main"


def test_a_readme_of_the_users_own_is_not_sent(tmp_path):
    gm = seat_in(tmp_path, "gail")
    gm.folder.mkdir()
    (gm.folder / "README.md").write_text("The duke did it")
    gm.run(["init", gm.folder, "--gm", "Gail"])
    gm.run(["sync", "--remote", remote := bare(tmp_path)])
    assert "README.md" not in paths_ever_in(remote)
    assert (gm.folder / "README.md").read_text() == "The duke did it"


def test_a_file_of_the_users_among_the_journals_is_left_alone(group):
    gm, notes = group.gm, group.gm.folder / "journal" / "session-1.yaml"
    notes.write_text("villain: the duke\n")
    assert "leaves it alone" in unwrapped(gm.call("sync").err)
    gm.run("repair")
    assert (notes.read_text(), gm.warnings(), gm.verify().ok) == ("villain: the duke\n", "", True)
    assert "journal/session-1.yaml" not in paths_ever_in(group.remote)


def test_entries_in_a_file_of_the_users_are_sent_without_it(group):
    note = group.ana.run("note by hand")
    group.ana.run(["export", "bundle.yaml"])
    shutil.copy("bundle.yaml", group.sam.folder / "journal" / "from-ana.yaml")
    group.sam.run("sync")
    group.gm.run("sync")
    assert note.id in group.gm.ids()
    assert "journal/from-ana.yaml" not in paths_ever_in(group.remote)


def test_a_file_that_once_failed_to_read_is_read_again_and_never_rewritten(
    group, tmp_path, monkeypatch
):
    gm, real = copy_of(group.gm, tmp_path, "drive"), Path.open
    shutil.copytree(group.gm.home / "keys", gm.home / "keys")
    gm.run("status")
    new = group.ana.run("note new")
    hand_over(group.ana, gm)
    hers = next(path for path in gm.journals() if "ana-" in path.parent.name)
    text = hers.read_bytes()

    def failing(path, *more, **options):
        if path == hers:
            raise OSError(errno.EIO, os.strerror(errno.EIO))
        return real(path, *more, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", failing)
        assert "cannot be read" in gm.warnings()
        gm.call("sync")
    gm.call("sync")
    assert (hers.read_bytes(), new.id in gm.ids()) == (text, True)


def test_no_program_in_the_campaign_is_run(group, tmp_path, monkeypatch):
    script(group.gm.folder / "git", f"touch {tmp_path}/ran")
    monkeypatch.chdir(group.gm.folder)
    monkeypatch.setenv("PATH", f".:{os.environ['PATH']}")  # as Windows always has it
    assert group.gm.call("sync").code == 0
    assert not (tmp_path / "ran").exists()


def test_no_module_in_the_campaign_is_imported(gm, tmp_path):
    gm.script(*[f"note {'x' * 19_000}"] * 200)
    (gm.folder / "multiprocessing.py").write_text(f"open('{tmp_path}/ran', 'w')")
    shutil.rmtree(gm.home / "copies")
    installed = script(tmp_path / "bin" / "rollbook")
    installed.write_text("from commands.cli.main import main\nif __name__ == '__main__': main()")
    assert gm.process("status", program=installed, cwd=gm.folder).code == 0
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("hook", ["post-checkout", "pre-push", "reference-transaction"])
def test_the_users_hooks_play_no_part(group, tmp_path, hook):
    script(group.gm.folder / ".git" / "hooks" / hook, f"touch {tmp_path}/ran", "exit 1")
    written = {group.ana.run("note hers").id, group.gm.run("note mine").id}
    group.sync()
    assert written <= group.sam.ids()
    assert not (tmp_path / "ran").exists()


def test_a_second_address_to_push_to_gets_nothing(group, tmp_path):
    group.gm.git("config", "remote.origin.pushurl", elsewhere := bare(tmp_path, "public.git"))
    note = group.gm.run("note hello")
    group.sync()
    assert (note.id in group.ana.ids(), git(elsewhere, "for-each-ref")) == (True, "")


def test_a_strangers_file_that_one_member_deletes_goes_for_everyone(group):
    forge(group.ana, {"type": "note", "text": "spam"}, events=[], key=stranger())
    group.sync()
    shutil.rmtree(next((group.gm.folder / "journal").glob("forged-*")))
    for seat in (group.gm, *group.players, group.gm):
        seat.run("sync")
    assert [path for path in group.ana.journals() if "forged" in str(path)] == []
    assert "forged" not in git(group.remote, "ls-tree", "-r", "main")
