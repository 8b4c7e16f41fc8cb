import pytest

from tests.bank.helpers import PAIRS, po, tmx, write
from tests.cli.helpers import bkb

NEW, DRAFT = PAIRS[21]
XLIFF = (
    '<xliff version="1.2"><file source-language="en" target-language="de"><body>\n'
    f'<trans-unit id="1"><source>{NEW}</source><target/></trans-unit>\n'
    f'<trans-unit id="2" translate="no"><source>{NEW}</source></trans-unit>\n'
    "</body></file></xliff>\n"
)


@pytest.fixture(autouse=True)
def bank(folder):
    tmx(folder / "memory.tmx", [pair for pair in PAIRS if pair[0] != NEW])
    assert bkb("build").code == 0


def test_each_line_gets_exactly_one_line():
    lines = bkb("translate", f"\ufeff{NEW}\r\n\nZebra\u2028Yak\n{PAIRS[0][0]}").lines
    assert lines == [DRAFT, "", "Zebra\u2028Yak", PAIRS[0][1]]


def test_json_says_where_each_piece_came_from():
    (drafts,) = bkb("translate --json", NEW).objects
    best = drafts["suggestions"][0]
    assert (drafts["source"], best["text"]) == (NEW, DRAFT)
    assert 0 < best["confidence"] < 1
    ids = {row["id"] for row in bkb("export --format jsonl").objects}
    covered = set()
    for piece in best["pieces"]:
        assert piece.keys() == {"kind", "source", "target", "examples"}
        assert ids >= set(piece["examples"])
        covered.update(at for span in piece["target"] for at in range(*span))
    assert covered >= {at for at, character in enumerate(DRAFT) if character.isalpha()}


def test_alternatives_stand_on_one_line_with_the_newest_match_first(folder):
    po(folder / "de.po", [(PAIRS[0][0], "Neue Datei öffnen.")])
    bkb("build")
    assert bkb("translate --alternatives 2", PAIRS[0][0]).lines == [
        f"Neue Datei öffnen.\t{PAIRS[0][1]}"
    ]


def test_reverse_goes_from_target_to_source():
    assert bkb("translate --reverse", DRAFT).lines == [NEW]


def test_kinds_of_rule_can_be_left_out():
    (drafts,) = bkb("translate --json --without match,repair", PAIRS[0][0]).objects
    assert not {piece["kind"] for piece in drafts["suggestions"][0]["pieces"]} & {"match", "repair"}


def test_a_catalog_changes_only_in_its_empty_targets(folder):
    def catalog(entry):
        head = f'msgid ""\nmsgstr "Language: de\\n"\n\nmsgid ""\n"Yes"\nmsgstr  "Ja"\n\n{entry}'
        return head.replace("\n", "\r\n").encode("utf-8-sig")

    before = catalog(f'msgid "{NEW}"\nmsgstr ""\n')
    after = catalog(f'#, fuzzy\nmsgid "{NEW}"\nmsgstr "{DRAFT}"\n')
    (path := folder / "job.po").write_bytes(before)
    assert bkb("translate job.po").data == after
    assert bkb("translate job.po -o done.po").data == b""
    assert (path.read_bytes(), (folder / "done.po").read_bytes()) == (before, after)
    bkb("translate job.po --in-place")
    assert path.read_bytes() == after
    assert bkb("translate job.po")[1:] == (after, "Drafted 0 segments.\n")


def test_xliff_drafts_need_review_and_locked_units_stay(folder):
    write(folder / "job.xlf", XLIFF)
    filled = f'<target state="needs-review-translation">{DRAFT}</target>'
    assert bkb("translate job.xlf").text == XLIFF.replace("<target/>", filled)


def test_a_table_has_no_review_mark_and_its_drafts_are_still_not_learned(folder):
    write(folder / "job.tsv", f"en\tde\n{NEW}\t\nYes\tJa\n")
    bkb("translate job.tsv -o done.tsv")
    assert f"{NEW}\t{DRAFT}" in (folder / "done.tsv").read_text(encoding="utf-8")
    assert "done.tsv: 1 pair" in bkb("build").lines
    assert DRAFT not in bkb("export --format tsv").text


def test_json_for_a_file_gives_its_open_segments_with_their_lines(folder):
    po(folder / "job.po", [("Yes", "Ja"), (NEW, "")])
    assert [(row["source"], row["line"]) for row in bkb("translate job.po --json").objects] == [
        (NEW, 7)
    ]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("--without magic", "match, repair"),
        ("--in-place", "need a FILE"),
        ("de.po --in-place -o other.po", "either"),
        ("de.po -o nowhere/other.po", "other.po"),
        ("missing.po", "missing.po"),
        ("memory.tmx", "not PO, XLIFF, TSV or CSV"),
        ("fr.po", "no bank for these languages"),
        ("fr.po --bank .bkb/en-de", "Use another bank"),
    ],
)
def test_a_mistake_is_explained(folder, options, complaint):
    po(folder / "de.po", [(NEW, "")])
    po(folder / "fr.po", [(NEW, "")], "fr")
    result = bkb(f"translate {options}")
    assert (result.code, result.data) == (1, b"")
    assert complaint in result.errors


def test_a_glossary_in_the_configuration_overrules_the_examples(folder):
    write(folder / "client/words.csv", "note,English,German\nalways,list,Aufstellung\n")
    write(folder / "bkb.toml", 'glossaries = [{ path = "client/words.csv", columns = ["B", "C"] }]')
    bkb("build")
    assert bkb("translate", NEW).lines == [DRAFT.replace("Liste", "Aufstellung")]


def test_a_penalty_puts_a_newer_memory_behind_an_older_one(folder):
    tmx(folder / "vendor.tmx", [(PAIRS[0][0], "Neue Datei öffnen.")])
    for penalty, expected in (0, "Neue Datei öffnen."), (5, PAIRS[0][1]):
        memories = f'["memory.tmx", {{ path = "vendor.tmx", penalty = {penalty} }}]'
        write(folder / "bkb.toml", f"memories = {memories}")
        bkb("build")
        assert bkb("translate", PAIRS[0][0]).lines == [expected]


def test_a_file_gets_the_match_with_its_context_or_else_its_neighbour(folder):
    def catalog(name, *entries):
        entry = '\nmsgctxt "{}"\nmsgid "{}"\nmsgstr "{}"\n'.format
        body = "".join(entry(*each) for each in entries).replace('msgctxt ""\n', "")
        write(folder / name, f'msgid ""\nmsgstr "Language: de\\n"\n{body}')

    catalog("a.po", ("state", "Open", "Offen"), ("verb", "Open", "Öffnen"))
    catalog("b.po", ("", "Left", "Links"), ("", "Right", "Rechts"))
    catalog("c.po", ("", "Wrong", "Falsch"), ("", "Right", "Richtig"))
    bkb("build")
    catalog("job.po", ("state", "Open", ""), ("", "Left", ""), ("", "Right", ""))
    rows = bkb("translate job.po --json").objects
    assert [row["suggestions"][0]["text"] for row in rows] == ["Offen", "Links", "Rechts"]


@pytest.mark.parametrize("done", [0, 3])
def test_a_table_may_have_its_target_column_first(folder, done):
    finished = "".join(f"{target},{source}\n" for source, target in PAIRS[:done])
    write(folder / "job.csv", f"de,en\n{finished},{NEW}\n")
    assert bkb("translate job.csv").text == f"de,en\n{finished}{DRAFT},{NEW}\n"
    for options in "", "--bank .bkb/en-de":
        assert bkb(f"check job.csv {options}").errors.endswith(" segments.\n" if done else "t.\n")


def test_reverse_fills_a_tables_source_column(folder):
    write(folder / "job.tsv", f"en\tde\n\t{DRAFT}\n")
    assert bkb("translate job.tsv --reverse").lines[1] == f"{NEW}\t{DRAFT}"


def test_no_memory_is_written_over(folder):
    before = (folder / "memory.tmx").read_bytes()
    po(folder / "de.po", [(NEW, ""), ("Yes", "Ja")])
    bkb("build")
    result = bkb("translate de.po -o memory.tmx")
    assert (result.code, (folder / "memory.tmx").read_bytes()) == (1, before)
    assert "learns from" in result.errors
    assert bkb("translate de.po -o de.po").code == 0


def test_a_draft_does_not_put_a_formula_into_a_table(folder):
    tmx(folder / "more.tmx", [("Sum", "=1+1"), ("--help", "--hilfe")])
    bkb("build")
    write(folder / "job.csv", "en,de\nSum,\n--help,\n")
    result = bkb("translate job.csv")
    assert result.lines == ["en,de", "Sum,", "--help,--hilfe"]
    assert "job.csv:2: not drafted: a spreadsheet" in result.errors


@pytest.mark.parametrize("options", ["--in-place", "-o job.po"])
def test_a_read_only_file_is_left_alone(folder, options):
    po(path := folder / "job.po", [(NEW, "")])
    before = path.read_bytes()
    path.chmod(0o444)
    result = bkb(f"translate job.po {options}")
    assert (result.code, path.read_bytes()) == (1, before)
    assert "job.po is read-only" in result.errors


def test_a_draft_keeps_what_the_file_protects(folder):
    first, rest = NEW.split(" ", 1)
    path = write(
        folder / "job.xlf", XLIFF.replace(NEW, f'<mrk mtype="protected">{first}</mrk> {rest}', 1)
    )
    assert bkb("translate job.xlf --in-place").code == 0
    assert f">{first} {DRAFT.split(' ', 1)[1]}</target>" in path.read_text(encoding="utf-8")
