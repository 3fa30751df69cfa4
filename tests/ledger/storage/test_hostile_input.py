"""Input past a limit is refused within a memory and processor cap, and fuzz finds no traceback."""

import random
import resource
from contextlib import suppress

import msgspec
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import Raw

from ledger.errors import Refusal
from ledger.game.dice.faces import Dice, parse_faces
from ledger.game.dice.rolling import roll
from ledger.game.time.clock import parse_duration, parse_time
from ledger.storage.journal.segments import parse_segment
from ledger.storage.journal.yaml_reader import Items, YamlProblem
from ledger.storage.journal.yaml_writer import flow
from tests.support.everything import play_everything
from tests.support.forgery import forge

LAUGHS = "- &a0 [x, x]\n" + "".join(f"- &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
DEEP = "- " + "[" * 100_000


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (2, 2))


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["character", "add", "x" * 201], "200 characters"),
        (["note", "x" * 20_001], "20,000"),
        (["roll", "d6", "--note", "x" * 20_001], "20,000"),
        (["haven", "spell", "Kesh", "Long", "--text", "x" * 20_001], "20,000"),
        (["roll", "999999999d6"], "1,000 dice"),
        (["roll", "1000d2!"], "1,000 dice"),
        (["roll", "d" + "9" * 400], "1,000,000 sides"),
        (["odds", "roll", "1000d1000"], "too many outcomes"),
        (["import", "laughs.yaml"], "aliases"),
        (["character", "import", "laughs.yaml"], "aliases"),
        (["import", "deep.yaml"], "32 deep"),
        (["character", "import", "deep.yaml"], "32 deep"),
        (["character", "import", "deep.json"], "nested too deep"),
        *(([*words, "huge.csv"], "500 MB") for words in (["import"], ["run"], ["rolls", "import"])),
    ],
    ids=lambda value: str(value)[:40],
)
def test_input_past_a_limit_is_refused(table, tmp_path, words, said):
    table.run("haven turn")
    for name, text in {"laughs.yaml": LAUGHS, "deep.yaml": DEEP, "deep.json": DEEP[2:]}.items():
        (tmp_path / name).write_text(text)
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(500 * 10**6 + 1)
    before = table.entries
    code, _, err = table.process(words, preexec_fn=capped)
    assert (code, said in " ".join(err.split()), table.entries) == (1, True, before), err


@pytest.mark.parametrize(
    ("text", "said"),
    [(LAUGHS, "aliases"), (DEEP, "32 deep"), ("#" * (2**24 + 1), "16 MB")],
    ids=len,
)
def test_a_hostile_journal_is_reported_and_blocks_nobody(table, text, said):
    (table.folder / "journal" / "x.yaml").write_text(text)
    code, _, err = table.process("roll d20", preexec_fn=capped)
    assert (code, said in " ".join(err.split())) == (0, True), err


def near(alphabet):
    return st.one_of(st.text(), st.lists(st.sampled_from(alphabet), max_size=14).map("".join))


@settings(max_examples=1500)
@given(near([*"0126dDkhlro!<>=+-*()%fF ", "10", "20", "999"]))
def test_any_expression_rolls_or_is_refused(text):
    with suppress(Refusal):
        assert all(die.low <= die.face <= die.sides for die in roll(text, Dice("seed")).dice())


@settings(max_examples=500)
@given(near([*"0159wdhm :,-²٣", "day ", "days", "24"]))
def test_any_time_or_faces_parse_or_are_refused(text):
    for parse in (parse_duration, parse_time):
        with suppress(Refusal):
            assert parse(text) >= 0
    with suppress(Refusal):
        assert parse_faces(text)


@settings(max_examples=150)
@given(text=near([*"019af-: ", "day ", "2027-", "02-30", "12-31", "9999-", "0000-"]))
def test_any_point_is_found_or_refused(table, text):
    assert table.call(["show", f"--at={text}"]).code in (0, 1)


@settings(max_examples=1500)
@given(
    st.one_of(st.binary(), near([*"-:[]{},#&*!|>'\"?\n %@", "id", "a", "1", "---"]).map(str.encode))
)
def test_any_bytes_are_read_or_reported(data):
    with suppress(YamlProblem):
        list(Items(data))
    assert parse_segment(data).entries == []


PLAIN = st.recursive(
    st.one_of(st.text(), st.booleans(), st.integers(-(2**53), 2**53)),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)


@settings(max_examples=500)
@given(PLAIN)
def test_any_data_survives_the_journal_in_any_yaml_reader(value):
    text = f"- {flow(value)}\n".encode()
    assert [item for _, item in Items(text)] == yaml.load(text, yaml.CSafeLoader) == [value]


def test_well_signed_nonsense_is_taken_in_without_harm(tmp_path):
    """Real entries of every type, each with one part replaced, are signed by the GM."""
    gm = play_everything(tmp_path)
    models = gm.copy.use(lambda c: [msgspec.json.decode(e.body) for e in c.store.since(0)])
    odd = [-1, 0, 2**53, "", "x", "a.b/c", "f" * 64, True, [], [0], ["x"], {}, {"x": "y"}]
    chance = random.Random(3)

    def spoiled(value):
        if not value or not isinstance(value, dict | list) or chance.random() < 0.15:
            return chance.choice(odd)
        key = chance.choice(
            [k for k in value if k != "type"] or ["x"]
            if isinstance(value, dict)
            else range(len(value))
        )
        copy = value.copy()
        copy[key] = spoiled(value[key] if key != "x" else "")
        return copy

    for model in models * 4:
        part = chance.choice(["command", "command", "events", "dice"])
        entry = model | {part: spoiled(model.get(part))}
        dice = (
            {"dice": Raw(msgspec.json.encode(entry["dice"], order="sorted"))}
            if "dice" in entry
            else {}
        )
        id = forge(gm, entry["command"], events=entry["events"], **dice)
        if chance.random() < 0.3:
            assert gm.call(f"ruling keep {id} --yes").code in (0, 1)
        assert gm.call(f"why {id}").code in (0, 1)
    for line in (
        "log --all",
        "log --all --csv",
        "show",
        "status",
        "review",
        "fairness",
        "sync",
        "replay",
    ):
        assert gm.call(line).code == 0, line
    assert gm.call("report r.html").code == 0
    assert gm.faults()
