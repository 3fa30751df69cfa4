import yaml

from tests.support.group import found, seat_in


def test_a_group_can_play_by_swapping_files(table, tmp_path):
    table.run("export game.yaml")
    ana = seat_in(tmp_path, "ana")
    assert "export ana.yaml" in ana.says("join game.yaml ana --as Ana")
    ana.run("export ana.yaml")
    assert table.run("import ana.yaml").requests[0].name == "Ana"
    table.script("member admit Ana", "character set Mira player=Ana")
    table.run("export game.yaml")
    ana.run("import game.yaml")
    declared = ana.run("practice Mira athletics --sealed")
    ana.run("export ana.yaml")
    table.run("import ana.yaml")
    table.run("export game.yaml")
    assert [each.id for each in ana.run("import game.yaml").answered] == [declared.id]
    assert ana.digest == table.digest


def test_importing_twice_changes_nothing(table, tmp_path):
    table.run("export game.yaml")
    reader = seat_in(tmp_path, "reader")
    reader.run("import game.yaml")
    files = reader.files()
    assert reader.run("import game.yaml").received == 0
    assert (reader.files(), reader.digest) == (files, table.digest)


def test_a_changed_bundle_is_refused_whole(table, tmp_path):
    table.run("export game.yaml")
    reader = seat_in(tmp_path, "reader")
    reader.run("import game.yaml")
    table.script("note fine", "roll d20 --dice 7")
    table.run("export game.yaml")
    bundle = tmp_path / "game.yaml"
    bundle.write_text(bundle.read_text().replace("faces: [7]", "faces: [17]"))
    assert "changed after it was signed" in reader.refusal("import game.yaml")


def test_another_campaigns_bundle_is_refused(table, tmp_path):
    found(tmp_path, "other").run("export other.yaml")
    assert "another campaign" in table.refusal("import other.yaml")


def test_export_does_not_overwrite_other_files_unasked(table, tmp_path):
    (tmp_path / "notes.yaml").write_text("plot: secret\n")
    assert "would be replaced" in table.refusal("export notes.yaml")
    assert "part of the campaign" in table.refusal(["export", table.journals()[0], "--yes"])
    table.run("export notes.yaml --yes")
    assert "plot" not in (tmp_path / "notes.yaml").read_text()


def test_exported_sheets_are_plain_yaml_and_import_again(table, tmp_path):
    table.script("member add Sam", "character set Mira player=Sam 'spell.No=no' logic.lockout=2d")
    table.run("character retire Tobin")
    table.run("export sheets.yaml --sheets")
    mira = yaml.safe_load((tmp_path / "sheets.yaml").read_text())[1]
    assert mira.items() >= {"name": "Mira", "athletics": 3, "spell.No": "no"}.items()

    other = found(tmp_path, "other")
    other.run("character import sheets.yaml")
    for name in ("Mira", "Tobin"):
        ours, theirs = table.sheet(name), other.sheet(name)
        assert {**ours, "values": None} == {**theirs, "values": None}
        assert ours["values"].items() <= theirs["values"].items()
