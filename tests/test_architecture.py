import ast
import json
import subprocess
import sys

import pytest

from tests.support.seat import ROOT

OWN = ("ledger", "projections", "commands")
WORLD = {"os", "sqlite3", "random", "secrets", "time", "datetime", "pathlib", "subprocess", "yaml"}


def imports_in(package):
    for path in sorted((ROOT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path.name, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{path} has a relative import"
                yield from ((path.name, f"{node.module}.{alias.name}") for alias in node.names)


@pytest.mark.parametrize(
    ("package", "allowed"),
    [
        ("ledger/game", ("ledger.game", "ledger.errors")),
        ("ledger/history", ("ledger.game", "ledger.errors", "ledger.history")),
        ("ledger", ("ledger",)),
        ("projections", ("ledger", "projections")),
    ],
)
def test_imports_point_inward(package, allowed):
    ours = [pair for pair in imports_in(package) if pair[1].startswith(OWN)]
    assert ours
    assert [pair for pair in ours if not pair[1].startswith(allowed)] == []


@pytest.mark.parametrize("package", ["ledger/game", "ledger/history"])
def test_the_rules_and_the_history_are_pure(package):
    assert [pair for pair in imports_in(package) if pair[1].partition(".")[0] in WORLD] == []


@pytest.mark.parametrize("package", ["ledger/history", "ledger/storage"])
def test_history_and_storage_know_no_rule_system(package):
    assert [pair for pair in imports_in(package) if "newera" in pair[1] or "haven" in pair[1]] == []


def test_everyday_commands_load_nothing_heavy(table):
    program = """
import json, sys
from commands.main import run
for line in ("practice Mira logic", "show", "status", "log", "undo"):
    assert run(["-C", sys.argv[1], *line.split()]) == 0
print(json.dumps(list(sys.modules)))
"""
    environment = {"PYTHONPATH": str(ROOT), "ROLLBOOK_HOME": str(table.home)}
    out = subprocess.check_output([sys.executable, "-c", program, table.folder], env=environment)
    assert {"icepool", "jinja2", "yaml", "rich"}.isdisjoint(json.loads(out.splitlines()[-1]))
