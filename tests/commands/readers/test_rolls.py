import base64
import json

import pytest


def die(sides, *faces, **more):
    results = [{"result": abs(face), "active": face > 0} for face in faces]
    return {"class": "Die", "faces": sides, "results": results, **more}


def roll(formula, total, *terms):
    return json.dumps({"formula": formula, "total": total, "terms": terms})


def message(id, *rolls, **more):
    said = {"speaker": {"alias": "Mira"}, "content": "Private chat", "whisper": [], "blind": False}
    return {"_id": id, "timestamp": 1_700_000_000_000, "user": "u1", "rolls": rolls, **said, **more}


MESSAGES = [
    message("late", roll("1d20 + 1 +  + 2", 20, die(20, 17), "+"), timestamp=1_700_000_009_000),
    message("edited", roll("1d6", 1, die(6, 1))),
    message("deleted", roll("1d6", 2, die(6, 2))),
    message("chat"),
    message("v9", roll=roll("1d8[piercing] / 2", 3.5, die(8, 7)), speaker={}),
    message(
        "pool",
        roll("{2d4kh}", 3, {"results": [], "rolls": [json.loads(roll("2d4kh", 3, die(4, 3, -1)))]}),
    ),
    message("whispered", roll("1d20", 13, die(20, 13)), whisper=["gm"]),
    message("blind", roll("1d20", 13, die(20, 13)), blind=True),
    message("huge", roll("1d1e+215", 1e200, die(1e215, 1e200))),
    message("edited", roll("1d6", 6, die(6, 6))),
    {"$$deleted": True, "_id": "deleted"},
]


def imported(gm):
    entries = gm.run("log --type import-roll --all")
    assert {die.source for entry in entries for die in entry.dice} == {"imported"}
    return [(each.roller, each.total, [die.face for die in each.dice]) for each in entries]


@pytest.mark.parametrize("name", ["messages.db", "unpacked"])
def test_foundry(gm, tmp_path, name):
    (tmp_path / "messages.db").write_text("\n".join(map(json.dumps, MESSAGES)) + "\n")
    (tmp_path / "unpacked").mkdir()
    for index, each in enumerate(MESSAGES):
        (tmp_path / "unpacked" / f"{index:02}.json").write_text(json.dumps(each, indent=2))
    before = gm.digest
    assert gm.run(["rolls", "import", name]) == {"added": 4, "known": 0, "skipped": 3}
    assert imported(gm) == [
        ("Mira", 6, [6]),
        ("u1", "3.5", [7]),
        ("Mira", 3, [3, 1]),
        ("Mira", 20, [17]),
    ]
    assert gm.run(["rolls", "import", name]) == {"added": 0, "known": 4, "skipped": 3}
    assert (gm.digest, b"Private chat" in b"".join(gm.files().values())) == (before, False)


def test_roll20(gm, tmp_path):
    d20 = {"type": "R", "sides": 20, "results": [{"v": 17}, {"v": 3, "d": True}]}
    result = {"total": 19, "rolls": [d20, {"type": "M", "expr": "+2"}]}
    plain = {
        "who": "Sam",
        ".priority": 1e12,
        "origRoll": "2d20kh1+2",
        "content": json.dumps(result),
    }
    inline = [
        {
            "expression": "{2d20}",
            "results": {"total": 17, "rolls": [{"type": "G", "rolls": [[d20]]}]},
        },
        {"expression": "5", "results": {"total": 5, "rolls": [{"type": "M", "expr": 5}]}},
    ]
    pages = [
        {"a": plain | {"type": "rollresult"}, "b": plain | {"type": "gmrollresult"}},
        {
            "c": {"who": "Ana", ".priority": 2e12, "type": "general", "inlinerolls": inline},
            "d": {"who": "Ana", "type": "whisper", "inlinerolls": inline[:1]},
        },
    ]
    data = base64.b64encode(json.dumps(pages).encode()).decode()
    (tmp_path / "chat.html").write_text(f'<script>var msgdata = "{data}";</script>')
    assert gm.run("rolls import chat.html") == {"added": 2, "known": 0, "skipped": 3}
    assert imported(gm) == [("Sam", 19, [17, 3]), ("Ana", 17, [17, 3])]

    (tmp_path / "chat.html").write_text("<html></html>")
    assert "no readable msgdata" in gm.refusal("rolls import chat.html")


@pytest.mark.parametrize("ids", [True, False])
def test_only_new_rolls_are_added_and_lookalikes_are_both_kept(gm, tmp_path, ids):
    rows = {"A": "Sam,d20,7", "B": "Sam,20,7", "C": "Ana,D6,2"}

    def add(names):
        lines = [f"{rows[name]};{name * ids}".replace(",", ";") for name in names]
        (tmp_path / "rolls.csv").write_text("\n".join(["Dice log", "Who;Die;Face;ID", *lines]))
        return gm.run("rolls import rolls.csv")

    assert add("AC") == {"added": 2, "known": 0, "skipped": 0}
    assert add("ABC") == {"added": 1, "known": 2, "skipped": 0}
    gm.run("undo")
    assert add("ABC").added == 1


def test_a_reused_id_is_never_taken_for_the_same_roll(gm, tmp_path):
    (tmp_path / "one.csv").write_text("id,who,die,face\n1,Sam,d20,7\n")
    (tmp_path / "two.csv").write_text("id,who,die,face\n1,Sam,d20,9\n")
    gm.run("rolls import one.csv")
    assert "another roll already has it" in gm.refusal("rolls import two.csv")


def test_every_bad_row_is_named(gm, tmp_path):
    (tmp_path / "r.csv").write_text("who,die,face,mood\nSam,2d6,7,\nSam,d6,7,\n,d6,1,\nSam,d6,x,\n")
    said = gm.refusal("rolls import r.csv")
    assert all(each in said for each in ('"mood"', "Row 2", "Row 3", "Row 4", "Row 5"))


def test_an_ignored_column_is_left_out_even_if_it_is_a_known_one(gm, tmp_path):
    (tmp_path / "r.csv").write_text("who,die,face,note,mood\nSam,d6,2,The butler did it,glum\n")
    assert gm.run("rolls import r.csv --ignore Note --ignore mood").added == 1
    assert b"butler" not in b"".join(gm.files().values())
