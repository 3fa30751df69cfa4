"""A group plays inside a notes vault, among its owners' own files, commits and git habits."""

import random
import re
from collections import Counter
from contextlib import suppress
from subprocess import CalledProcessError

from tests.support.group import seat_in
from tests.support.repositories import bare, commit, joined, script
from tests.support.seat import git

OWN = re.compile(
    r"(?:.*/)?(?:rollbook\.json|journal/[a-z0-9-]+-[0-9a-f]{8}/[0-9]+\.yaml)"
).fullmatch
SETTINGS = {
    **dict.fromkeys(["core.autocrlf", "commit.gpgSign", "push.followTags", "fetch.prune"], "true"),
    **dict.fromkeys(["fetch.pruneTags", "diff.relative", "core.splitIndex"], "true"),
    "log.showRoot": "false",
    "push.default": "matching",
    "color.ui": "always",
    "status.showUntrackedFiles": "no",
    "remote.origin.tagOpt": "--tags",
}
HOOKS = ("pre-commit", "post-checkout", "post-commit", "pre-push", "post-index-change")
PLAIN = ("-c", "core.hooksPath=/dev/null", "-c", "commit.gpgSign=false", "-c", "color.ui=never")


def pytest_generate_tests(metafunc):
    metafunc.parametrize("seed", range(40 if metafunc.config.getoption("--thorough") else 3))


class Person:
    def __init__(self, seat, vault, world):
        self.seat, self.vault, self.world, self.chance = seat, vault, world, world.chance

    def git(self, *words):
        return git(self.vault, *PLAIN, *words)

    def belongings(self):
        """Their files as they are, what they have staged, and every commit that they can reach."""
        files = (path for path in self.vault.rglob("*") if ".git" not in path.parts)
        texts = {str(p): p.read_bytes() for p in files if p.is_file() and not OWN(str(p))}
        staged = [line for line in self.git("ls-files", "-s").splitlines() if not OWN(line)]
        commits = set(self.git("rev-list", "HEAD", "--branches", "--tags").split())
        return (texts, staged, self.git("tag"), self.git("branch", "--show-current")), commits

    def play(self):
        self.seat.run(self.chance.choice(["roll d20", "note Onward"]))

    def sync(self):
        remote = self.world.remote
        things, commits = self.belongings()
        before = git(remote, "rev-list", "--all").split()
        self.seat.run("sync")

        assert self.belongings()[0] == things
        assert self.belongings()[1] >= commits
        pushed = git(remote, "log", "--all", "-m", "--name-only", "--format=", "--not", *before)
        assert [path for path in pushed.split() if not OWN(path)] == []
        assert git(remote, "tag") == ""
        ids = self.seat.ids()
        assert self.world.sent <= ids
        self.world.sent = ids

    def write(self):
        folder = self.chance.choice([self.vault, self.seat.folder, self.seat.folder / "journal"])
        path = folder / f"{self.seat.home.name}-{self.chance.randrange(3)}.yaml"
        path.write_text(f"secret: {self.chance.random()}\n")
        return path

    def stage(self):
        self.git("add", self.write())

    def commit(self):
        self.stage()
        self.git("commit", "-m", "Notes")

    def commit_everything(self):
        self.write()
        self.git("add", "-A")
        self.git("commit", "-m", "Backup")
        self.git("tag", "--force", "latest")

    def pull_and_push(self):
        self.commit_everything()
        try:
            self.git("pull", "--no-rebase", "--no-edit")
        except CalledProcessError:
            self.git("merge", "--abort")
            raise
        finally:
            self.find_the_campaign()
        self.git("push", "--no-follow-tags", "origin", "HEAD")

    def add_a_hook(self):
        hook = self.vault / ".git" / "hooks" / self.chance.choice(HOOKS)
        script(hook, "git add -A", f"rm -f {self.vault}/plot.md", "exit 1")

    def change_a_setting(self):
        self.git("config", *self.chance.choice(list(SETTINGS.items())))

    def rename_the_folder(self):
        self.commit_everything()
        self.git("mv", self.seat.folder, self.vault / f"game-{self.chance.randrange(10**6)}")
        self.git("commit", "-m", "Rename")
        self.find_the_campaign()

    def go_to_a_side_branch(self):
        self.git("switch", "-c", f"side-{self.chance.randrange(10**6)}")
        if self.chance.random() < 0.5:
            self.git("push", "--no-follow-tags", "-u", "origin", "HEAD")

    def find_the_campaign(self):
        self.seat.folder = next(self.vault.rglob("rollbook.json")).parent

    def rewind_the_remote(self):
        remote = self.world.remote
        git(remote, "update-ref", git(remote, "symbolic-ref", "HEAD"), "HEAD~")
        self.world.sent = set()  # until someone who has them syncs, the remote lacks those entries
        if "rollbook.json" not in git(remote, "ls-tree", "-r", "HEAD"):
            self.seat.run("sync")

    def rename_the_remotes_branch(self):
        git(self.world.remote, "branch", "-m", f"trunk-{self.chance.randrange(10**6)}")


ACTIONS = {
    Person.play: 8,
    Person.sync: 12,
    Person.write: 2,
    Person.stage: 1,
    Person.commit: 2,
    Person.pull_and_push: 3,
    Person.add_a_hook: 1,
    Person.change_a_setting: 3,
    Person.rename_the_folder: 1,
    Person.go_to_a_side_branch: 1,
    Person.rewind_the_remote: 1,
    Person.rename_the_remotes_branch: 0.5,
}


class Table:
    def __init__(self, directory, seed):
        self.chance, self.remote, self.sent = random.Random(seed), bare(directory), set()
        vault, gm = directory / "vault", seat_in(directory, "gail")
        git(directory, "clone", "--quiet", self.remote, vault)
        commit(vault, "plot.md", "The duke did it")
        git(vault, "push", "-u", "origin", "HEAD")
        gm.folder = vault / "tuesday"
        gm.run(["init", gm.folder, "--gm", "Gail"])
        gm.run(["sync", "--remote", self.remote])
        seats = [joined(directory, name) for name in ("Ana", "Sam")]
        self.people = [Person(gm, vault, self), *(Person(s, s.folder, self) for s in seats)]
        gm.run("sync")
        gm.script("member admit Ana", "member admit Sam")
        for person in self.people:
            person.find_the_campaign()
            person.sync()


def test_nothing_of_anyones_is_lost_or_sent_and_all_play_gets_through(tmp_path, seed):
    table, tried, done, written = Table(tmp_path, seed), Counter(), Counter(), set()
    for action in table.chance.choices(list(ACTIONS), list(ACTIONS.values()), k=60):
        person = table.chance.choice(table.people)
        tried[action] += 1
        with suppress(CalledProcessError):  # plain git may refuse its user. Rollbook may not.
            action(person)
            done[action] += 1
        written |= person.seat.ids()

    assert done[Person.sync] == tried[Person.sync] > 5
    habits = [action for action in ACTIONS if action not in (Person.play, Person.sync)]
    assert sum(done[each] for each in habits) >= sum(tried[each] for each in habits) / 2
    for person in table.people * 2:
        person.sync()
    newcomer = joined(tmp_path, "Zed")
    newcomer.folder = next(newcomer.folder.rglob("rollbook.json")).parent
    for seat in (newcomer, *(person.seat for person in table.people)):
        assert written <= seat.ids()
        assert seat.faults() == []
