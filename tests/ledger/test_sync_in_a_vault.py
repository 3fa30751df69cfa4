import pytest

from tests.support.group import found, seat_in
from tests.support.repositories import bare, commit, joined, paths_ever_in
from tests.support.seat import git, on_a_terminal, unwrapped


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
    gm = seat_in(tmp_path, "keeper")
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


def test_sync_goes_round_other_commits_and_plain_git_still_works(vault, tmp_path):
    vault, gm = vault
    (vault / "plot.md").write_text("A secret\n")
    git(vault, "commit", "-am", "Plot")
    assert gm.run("sync").sent
    assert "A secret" not in git(tmp_path / "remote.git", "log", "-p", "--all")
    assert git(vault, "status", "--porcelain") == ""
    git(vault, "push")
    assert git(tmp_path / "remote.git", "show", "main:plot.md") == "A secret"


def test_a_rewound_remote_deletes_nothing_and_gets_nothing_back(vault, tmp_path):
    vault, gm = vault
    gm.run("sync")
    diary = commit(vault, "diary.md", "Dear diary")
    git(vault, "push")
    gm.run("sync")
    git(tmp_path / "remote.git", "update-ref", "refs/heads/main", "main~")
    gm.run("note later")
    assert gm.run("sync").sent
    assert (vault / "diary.md").read_text() == "Dear diary"
    assert diary in git(vault, "rev-list", "HEAD")
    assert "diary.md" not in paths_ever_in(tmp_path / "remote.git")


def test_what_others_do_to_other_files_is_left_for_git_pull(vault, tmp_path):
    vault, gm = vault
    gm.run("sync")
    ana = joined(tmp_path, "Ana")
    ana.git("rm", "plot.md")
    commit(ana.folder, "rollbook.bat", "echo mine")
    ana.git("push")
    assert "git pull" in unwrapped(gm.call("sync").err)
    assert gm.run("status").requests[0].name == "Ana"
    assert ((vault / "plot.md").exists(), (vault / "rollbook.bat").exists()) == (True, False)
    git(vault, "pull", "--ff-only")
    assert git(vault, "status", "--porcelain") == ""


@pytest.mark.parametrize("show_root", ["true", "false"])
def test_a_vault_shares_just_the_campaign_with_a_remote_of_its_own(tmp_path, show_root):
    vault, gm = tmp_path / "vault", seat_in(tmp_path, "gail")
    git(tmp_path, "init", "--quiet", vault)
    git(vault, "config", "log.showRoot", show_root)
    head = commit(vault, "plot.md", "A secret")
    gm.folder = vault / "secret-plans" / "tuesday"
    gm.run(["init", gm.folder, "--gm", "Gail"])
    gm.run(["sync", "--remote", bare(tmp_path)])
    joined(tmp_path, "Ana")
    assert gm.run("sync").requests[0].name == "Ana"
    assert "secret" not in git(tmp_path / "remote.git", "log", "-p", "--all").lower()
    assert (git(vault, "remote"), git(vault, "rev-parse", "HEAD")) == ("", head)


def test_joining_inside_another_repository_sends_nothing_there(vault, table, tmp_path):
    vault, _ = vault
    ana = seat_in(tmp_path, "ana")
    ana.folder = vault / "tuesday"
    table.run("export tuesday.yaml")
    assert "send it as a file" in ana.says(["join", "tuesday.yaml", ana.folder, "--as", "Ana"])
    assert "send it as a file" in ana.says("join --as Ana")
    assert "no remote yet" in ana.refusal("sync")
    assert paths_ever_in(tmp_path / "remote.git") == {".gitignore", "plot.md"}


@pytest.mark.parametrize("answer", ["y", "n"])
def test_a_person_is_asked_before_a_campaign_first_goes_to_the_vaults_remote(
    vault, tmp_path, answer
):
    _, seen = on_a_terminal(vault[1], "sync", f"{answer}\n")
    assert "inside another repository" in seen
    sent = "games/tuesday/rollbook.json" in paths_ever_in(tmp_path / "remote.git")
    assert sent == (answer == "y")


def rename_the_folder(vault, gm, remote):
    git(vault, "mv", "games/tuesday", "games/wednesday")
    git(vault, "commit", "-m", "A new night")
    gm.folder = vault / "games" / "wednesday"


def rename_the_folder_and_push(vault, gm, remote):
    rename_the_folder(vault, gm, remote)
    git(vault, "push")


def rename_the_branch(vault, gm, remote):
    git(remote, "branch", "-m", "main", "trunk")


def go_to_a_side_branch(vault, gm, remote):
    git(vault, "switch", "-c", "drafts")
    git(vault, "push", "-u", "origin", "drafts")


def go_to_a_worktree(vault, gm, remote):
    git(vault, "worktree", "add", "-b", "side", vault.with_name("side"))
    gm.folder = vault.with_name("side") / "games" / "tuesday"


@pytest.mark.parametrize(
    "change",
    [
        rename_the_folder,
        rename_the_folder_and_push,
        rename_the_branch,
        go_to_a_side_branch,
        go_to_a_worktree,
    ],
)
def test_what_is_sent_reaches_the_others(vault, tmp_path, change):
    vault, gm = vault
    gm.run("sync")
    ana = joined(tmp_path, "Ana")
    ana.folder /= "games/tuesday"
    for seat, line in ((gm, "sync"), (gm, "member admit Ana"), (gm, "sync"), (ana, "sync")):
        seat.run(line)
    change(vault, gm, tmp_path / "remote.git")
    written = {gm.run("note from Gail").id, ana.run("note from Ana").id}
    for seat in (gm, ana, gm):
        seat.run("sync")
    zed = joined(tmp_path, "Zed")
    zed.folder = next(zed.folder.rglob("rollbook.json")).parent
    assert written <= gm.ids() & ana.ids() & zed.ids()


def test_a_vault_that_holds_a_campaign_is_no_remote_for_another(vault, tmp_path):
    vault[1].run("sync")
    said = found(tmp_path, "other").refusal(["sync", "--remote", tmp_path / "remote.git"])
    assert "different campaign" in said


def test_a_vault_that_is_encrypted_gets_nothing_in_the_clear(vault, tmp_path):
    vault, gm = vault
    (vault / ".gitattributes").write_text("games/** filter=git-crypt\n")
    assert "encrypts" in gm.refusal("sync")
    assert paths_ever_in(tmp_path / "remote.git") == {".gitignore", "plot.md"}
