import json
import os
import pty
import shlex
import subprocess

import pytest

import ledger
from commands.cli.menu import COMMANDS, GROUPS
from commands.cli.parsing import declared, parse
from tests.support.everything import play_everything
from tests.support.seat import ROLLBOOK, ROOT, invoke, on_a_terminal


def test_the_campaign_is_named_or_found_above(table, tmp_path, monkeypatch):
    code, _, err = invoke(table.home, ["status"])
    assert (code, "rollbook init" in err) == (1, True)
    monkeypatch.setenv("ROLLBOOK_CAMPAIGN", str(table.folder))
    assert invoke(table.home, ["status"]).code == 0
    assert invoke(table.home, ["-C", "nowhere", "status"]).code == 1
    monkeypatch.delenv("ROLLBOOK_CAMPAIGN")
    monkeypatch.chdir(table.folder / "journal")
    assert invoke(table.home, ["status"]).code == 0


def test_exit_codes(table):
    lines = [
        "practice Tobin logic --dice 1",
        "practice Tobin logic",
        "practice",
        "log --wat",
        "haven",
    ]
    assert [table.call(line).code for line in lines] == [0, 1, 2, 2, 2]


def test_init_tells_the_gm_to_keep_the_code_and_never_starts_over(gm, tmp_path):
    said = invoke(gm.home, ["init", "second", "--gm", "Gail"]).out
    gm.folder = tmp_path / "second"
    assert gm.run("key").recovery_code in said
    assert "already holds a campaign" in gm.refusal("init second --gm Other")


def test_version(gm):
    assert gm.text("--version") == f"rollbook {ledger.__version__}\n"


@pytest.mark.parametrize("words", ["", *GROUPS, *COMMANDS])
def test_help_fits_and_each_command_has_a_working_example(tmp_path, words):
    code, out, _ = invoke(tmp_path, [*words.split(), "--help"])
    assert code == 0
    assert max(map(len, out.splitlines())) <= 80
    if words in COMMANDS:
        example = declared(words).example
        assert example in out
        assert example.startswith(f"rollbook {words}")
        assert parse([*shlex.split(example)[1:], "--json"]).job.json


def test_output_fits_eighty_columns(tmp_path):

    gm = play_everything(tmp_path)
    lines = [
        "log --all",
        "show",
        "status",
        "member list",
        "verify",
        "rules show",
        "character template",
    ]
    lines += ["why Mira athletics.points", "replay --with newera.practice-difficulty=5", "fairness"]
    for line in (*lines, *(f"why {entry.id}" for entry in gm.log())):
        assert max(map(len, gm.text(line).splitlines())) <= 80, line


def test_a_closed_pipe_is_no_error(table):
    table.script(*[f"note {'x' * 9000}"] * 30)
    with table.spawn("log --all") as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == ("", 0)


def test_output_survives_a_legacy_console(table):
    legacy = {"PYTHONIOENCODING": "cp437"}
    code, out, _ = table.process("train Mira athletics --trainer Borin --dice 12", env=legacy)
    assert (code, "3 → 4" in out) == (0, True)
    out = table.process(["note", "Éowyn 🎲", "--json"], env=legacy).out
    assert (out.isascii(), json.loads(out)["command"]["text"]) == (True, "Éowyn 🎲")


def test_bytes_that_are_not_text_are_refused(table):
    for words in (["note", "a\udcff"], ["member", "add", "a\udcff"], ["log", "--grep", "\udcff"]):
        assert "not Unicode" in table.refusal(words)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("pra", ["practice"]),
        ("haven fe", ["feat"]),
        ("practice M", ["Mira", "Mira-Vance"]),
        ("show to", ["tobin"]),
        ("practice Mira ath", ["athletics", "athletics/climbing"]),
        ("train Mira athletics --trainer B", ["Borin"]),
    ],
)
def test_completion(table, typed, offered):
    table.script("character add 'Mira Vance'", "character add 'M$(touch x)'")
    environment = {
        **os.environ,
        "PYTHONPATH": str(ROOT),
        "ROLLBOOK_HOME": str(table.home),
        "_ROLLBOOK_COMPLETE": "complete_bash",
        "COMP_WORDS": f"rollbook {typed}",
        "COMP_CWORD": str(len(typed.split())),
    }
    out = subprocess.check_output(ROLLBOOK, cwd=table.folder, env=environment, text=True)
    assert out.split() == offered


def test_a_terminal_is_asked_for_a_missing_face(table):
    code, seen = on_a_terminal(table, "practice Mira athletics --dice 10", "9\n3\n")
    assert (code, "A d4 cannot show 9" in seen) == (0, True)
    assert table.sheet("Mira").skills.athletics.points == 3


@pytest.mark.parametrize(("answer", "code", "pool"), [("y", 0, "magic"), ("n", 1, "fighting")])
def test_a_terminal_is_asked_to_confirm(table, answer, code, pool):
    table.script("character set Kesh pool=fighting pool.points=4", "haven turn")
    line = "haven skill Kesh arcana --pool magic --dice 20"
    assert on_a_terminal(table, line, f"{answer}\n")[0] == code
    assert table.sheet("Kesh").pool.name == pool


def test_the_lock_is_free_while_a_question_waits(table):
    ours, theirs = pty.openpty()
    with table.spawn("roll 2d6 --dice 3", stdin=theirs, stderr=theirs) as asking:
        assert b"d6" in os.read(ours, 4096)
        table.run("note meanwhile")
        os.write(ours, b"4\n")
        assert "= 7" in asking.stdout.read()
    os.close(ours)
    os.close(theirs)


def test_colour_is_only_for_a_terminal_that_wants_it(table):
    assert "\x1b[" in on_a_terminal(table, "show Mira", "", env={"NO_COLOR": ""})[1]
    assert "\x1b" not in on_a_terminal(table, "show Mira", "", env={"NO_COLOR": "1"})[1]
    assert "\x1b" not in table.process("show Mira").out


def test_long_work_shows_progress_on_a_terminal(table, tmp_path):
    (tmp_path / "long.txt").write_text("note x\n" * 4000)
    assert "Running: " in on_a_terminal(table, "run long.txt", "")[1]


def test_a_missing_file_is_named(gm):
    for line in ("import", "run", "character import", "rolls import", "haven table add Fighter"):
        assert "Cannot find nope.csv" in gm.refusal(f"{line} nope.csv")


def test_a_report_gets_the_extension_that_it_needs(gm, tmp_path):
    assert gm.run("report tuesday").file == "tuesday.html"
    assert (tmp_path / "tuesday.html").exists()
