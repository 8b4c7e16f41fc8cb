"""Which files a workspace's bank learns from."""

import os
import sys

import pytest

from bkb.bank import Order, Workspace
from bkb.errors import BkbError
from bkb.text.languages import parse_pair
from tests.bank.helpers import LANGUAGES, best, own_bank, pairs_of, po, tmx, write

YES = [("Yes", "Ja")]


def found(root, target="de", **order):
    with own_bank(root, parse_pair("en", target)) as bank:
        sources = bank.build(Order(**order)).sources
    return [source.path.relative_to(root).as_posix() for source in sources if not source.problem]


def test_only_files_that_declare_the_pair_are_found(tmp_path):
    tmx(tmp_path / "forward.tmx", YES, "EN-US", "de-DE")
    tmx(tmp_path / "backward.tmx", [("Nein", "No")], "de", "en")
    tmx(tmp_path / "french.tmx", YES, "fr", "de")
    po(tmp_path / "po/de.po", YES)
    po(tmp_path / "po/fr.po", YES, "fr")
    write(tmp_path / "po/de.mo", "")
    write(tmp_path / "prices.csv", "apple,red\npear,green\n")
    assert found(tmp_path) == ["backward.tmx", "forward.tmx", "po/de.po"]


@pytest.mark.parametrize(
    ("target", "expected"), [("pt", ["pt.po"]), ("pt-BR", ["memory.tmx", "pt_BR.po"])]
)
def test_regions_stay_apart_where_both_exist(tmp_path, target, expected):
    po(tmp_path / "pt.po", YES, "pt")
    po(tmp_path / "pt_BR.po", YES, "pt_BR")
    tmx(tmp_path / "memory.tmx", YES, "en", "pt-BR")
    assert found(tmp_path, target) == expected


def test_ignored_hidden_and_foreign_folders_are_passed_over(tmp_path):
    root = tmp_path / "project"
    (tmp_path / ".git").mkdir()
    write(tmp_path / ".gitignore", "build/\n*.old.po\n!\n")
    write(root / "kept/.gitignore", "!de.old.po\n/de.po\n")
    write(root / "client/bkb.toml", "")
    for folder in ("build", "client", ".cache", "node_modules/x", "kept", "kept/deep"):
        po(root / folder / "de.po", YES)
    po(root / "de.old.po", YES)
    po(root / "kept/de.old.po", YES)
    assert found(root) == ["kept/de.old.po", "kept/deep/de.po"]


def test_symbolic_links_are_not_followed(tmp_path):
    root, outside = tmp_path / "project", po(tmp_path / "other/de.po", YES)
    root.mkdir()
    try:
        (root / "folder").symlink_to(outside.parent)
        (root / "de.po").symlink_to(outside)
    except OSError:
        pytest.skip("this account cannot make symbolic links")
    assert found(root) == []


def test_a_removed_file_stays_out_until_it_is_named_again(tmp_path):
    one, _ = po(tmp_path / "a/de.po", YES), po(tmp_path / "b/de.po", YES)
    assert found(tmp_path) == ["a/de.po", "b/de.po"]
    assert found(tmp_path, remove=[one.parent]) == found(tmp_path) == ["b/de.po"]
    assert found(tmp_path, add=[one]) == ["a/de.po", "b/de.po"]


def test_a_found_file_that_goes_missing_keeps_its_pairs_unless_excluded(tmp_path):
    catalog = po(tmp_path / "old/de.po", YES)
    with own_bank(tmp_path) as bank:
        bank.build()
        catalog.unlink()
        assert "missing" in bank.build().sources[0].problem
        assert pairs_of(bank) == YES
        write(tmp_path / "bkb.toml", 'exclude = ["old/"]')
        assert (bank.build().removed, pairs_of(bank)) == ([catalog], [])


def test_a_found_file_that_gave_nothing_is_not_missed(tmp_path):
    job = po(tmp_path / "de.po", [("Yes", "")])
    with own_bank(tmp_path) as bank:
        bank.build()
        job.unlink()
        assert bank.build() == ([], [job])


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_name_in_another_encoding_costs_only_its_file(tmp_path):
    po(tmp_path / "de.po", YES)
    tmx(tmp_path / os.fsdecode(b"\xdcbersetzung.tmx"), YES)
    assert found(tmp_path) == ["de.po"]


def test_naming_only_a_glossary_leaves_discovery_on(tmp_path):
    po(tmp_path / "de.po", YES)
    words = write(tmp_path / "words.tsv", "list\tListe\n")
    assert found(tmp_path, glossaries=[words]) == ["de.po", "words.tsv"]


def test_naming_a_file_first_turns_discovery_off(tmp_path):
    one, _ = po(tmp_path / "a/de.po", YES), po(tmp_path / "b/de.po", YES)
    assert found(tmp_path, add=[one]) == found(tmp_path) == ["a/de.po"]


def test_a_named_folder_also_gives_tables_that_name_no_language(tmp_path):
    write(tmp_path / "tables/rice.tsv", "Wash the rice.\tWasche den Reis.\n")
    assert found(tmp_path) == []
    assert found(tmp_path, add=[tmp_path / "tables"]) == ["tables/rice.tsv"]


def test_the_configuration_gives_memories_penalties_and_glossary_columns(tmp_path):
    tmx(tmp_path / "good.tmx", [("Yes", "Ja", 2001)])
    tmx(tmp_path / "old/poor.tmx", [("Yes", "Jo", 2020)])
    tmx(tmp_path / "unlisted.tmx", [("No", "Nein")])
    write(tmp_path / "words.csv", "Note,Ours,Theirs\nx,Deckel,lid\n")
    write(
        tmp_path / "bkb.toml",
        """\ufeffmemories = ["good.tmx", {path = "old", penalty = 10}]\r
        [glossaries]
        path = "words.csv"
        columns = ["Theirs", "Ours"]""",
    )
    with own_bank(tmp_path) as bank:
        bank.build()
        assert [(score, each.target) for score, each in bank.match("Yes")] == [
            (100, "Ja"),
            (90, "Jo"),
        ]
        assert (best(bank, "No"), bank.terms_in("lid")[0].terms[0].target) == (None, "Deckel")
        with pytest.raises(BkbError, match=r"bkb\.toml lists"):
            bank.build(Order(remove=[tmp_path / "good.tmx"]))


def test_a_source_outside_the_workspace_needs_trust(tmp_path):
    memory = tmx(tmp_path / "shared/memory.tmx", YES)
    write(tmp_path / "project/bkb.toml", 'memories = ["../shared"]')
    with own_bank(tmp_path / "project") as bank:
        assert "Trust" in bank.build(Order(trusted=False)).sources[0].problem
        assert pairs_of(bank) == []
        bank.build()
        tmx(memory, [("No", "Nein")])
        assert [each.path for each in bank.build(Order(trusted=False)).sources] == [memory]
        assert pairs_of(bank) == YES


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("source = en", "line 1"),
        ('source = "English"', "not a language code"),
        ('memory = ["a.tmx"]', "no setting 'memory'"),
        ("exclude = [1]", "each item of exclude"),
        ("memories = [{penalty = 5}]", "needs a path"),
        ('memories = [{path = "a.tmx", penalty = "5"}]', "a whole number"),
        ('memories = [{path = "a.tmx", penalty = 300}]', "from 0 to 100"),
        ('memories = ["old\\terms.tmx"]', "Write paths with /"),
        ('glossaries = [{path = "a.csv", columns = ["A"]}]', "two columns"),
    ],
)
def test_a_mistake_in_the_configuration_is_explained(tmp_path, text, complaint):
    write(tmp_path / "bkb.toml", text)
    with pytest.raises(BkbError, match=rf"bkb\.toml.*{complaint}"):
        found(tmp_path)


def test_the_nearest_configuration_owns_a_document(tmp_path):
    write(tmp_path / "client/bkb.toml", "")
    assert Workspace.owning(tmp_path / "client/po/de.po", tmp_path).root == tmp_path / "client"
    assert Workspace.owning(tmp_path / "other/de.po", tmp_path).root == tmp_path


def test_a_workspace_has_a_bank_for_each_target_and_keeps_them_out_of_git(tmp_path):
    own_bank(tmp_path).close()
    workspace, folder = Workspace(tmp_path), tmp_path / ".bkb/en-de"
    assert workspace.banks() == {LANGUAGES: folder}
    assert workspace.bank_folder(parse_pair("en-US", "de")) == folder
    assert workspace.bank_folder(parse_pair("en", "de-CH")) == tmp_path / ".bkb/en-de-CH"
    assert (tmp_path / ".bkb/.gitignore").read_text() == "*\n"
