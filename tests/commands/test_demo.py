import json

import pytest

from tests.support.seat import Seat, invoke, unwrapped


@pytest.mark.parametrize("with_git", [True, False])
def test_the_demo_shows_each_thing_that_it_promises(tmp_path, monkeypatch, with_git):
    if not with_git:
        monkeypatch.setenv("PATH", "")
    code, out, err = invoke(tmp_path / "home", ["demo"])
    assert (code, err) == (0, "")
    promised = ["12 (table)", "Athletics 3 → 4", "locked out", "Pool switch", "[undone]"]
    promised += ["Ana disputes" if with_git else "disputes", "amends", "the same state", "0 faults"]
    assert [each for each in promised if each not in unwrapped(out)] == []
    assert ("From Sam" in out, list(tmp_path.iterdir())) == (with_git, [])


def test_a_kept_demo_can_be_played_on(tmp_path):
    kept = Seat(tmp_path / "kept", tmp_path / "home")
    summary = json.loads(invoke(kept.home, ["demo", "kept", "--json"]).out)
    assert (kept.digest, kept.verify().ok) == (summary["digest"], True)
    assert kept.run("haven turn").status == "applied"
