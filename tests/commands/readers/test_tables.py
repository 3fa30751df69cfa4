import pytest


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("Parry\n\nRiposte\n", [(1, "Parry"), (2, "Riposte")]),
        ("2 extra attacks\n10 more hp\n", [(1, "2 extra attacks"), (2, "10 more hp")]),
        ("\ufeffFighter\r\n1-5: Parry\r\n6. Riposte\r\n", [(5, "Parry"), (6, "Riposte")]),
        ("01\u201350\tParry\n51 - 00 Riposte", [(50, "Parry"), (100, "Riposte")]),
        ("1-5 Parry\nRiposte\n", [(5, "Parry"), (6, "Riposte")]),
    ],
)
def test_a_table_as_people_type_it(gm, tmp_path, text, rows):
    (tmp_path / "t.txt").write_bytes(text.encode())
    gm.run("haven table add Fighter t.txt")
    assert [(row.to, row.text) for row in gm.run("haven table show Fighter")] == rows


def test_a_gap_is_refused_without_showing_a_row(gm, tmp_path):
    (tmp_path / "t.txt").write_text("1-5 Parry\n7-9 Riposte\n")
    said = gm.refusal("haven table add Fighter t.txt")
    assert ("t.txt:2" in said, "should start at 6" in said, "Riposte" in said) == (
        True,
        True,
        False,
    )
