import pytest

from tests.support.group import seat_in
from tests.support.seat import git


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
