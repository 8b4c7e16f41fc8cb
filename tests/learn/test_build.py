import shutil

import pytest

from bkb.bank import Bank, Order, Place, Stage
from bkb.errors import BkbError
from bkb.store.phrases import Parsed, PhraseFile
from bkb.structure.verbs import Part, VerbPhrase
from bkb.translate.decoding.features import NAMES, weight_vector
from tests.bank.helpers import (
    LANGUAGES,
    PAIRS,
    best,
    built,
    own_bank,
    pairs_of,
    po,
    tmx,
    write,
)


def stages(bank, *order):
    heard = []
    bank.build(Order(*order), lambda progress: heard.append(progress.stage))
    return set(heard)


def index_of(bank):
    (index,) = bank.folder.glob("index-*")
    return index


def test_the_same_input_gives_the_same_bank(tmp_path):
    with built(tmp_path / "one") as one, built(tmp_path / "other") as other:
        assert one.examples()[7].id == other.examples()[7].id
        with one.knowledge() as first, other.knowledge() as second:
            arrays = second.corpus.arrays()
            assert all((each == arrays[name]).all() for name, each in first.corpus.arrays().items())


def test_nothing_is_done_when_nothing_has_changed(tmp_path):
    with built(tmp_path) as bank:
        tmx(tmp_path / "memory.tmx", PAIRS)
        assert stages(bank, [tmp_path / "memory.tmx"]) == set()
        assert pairs_of(bank) == PAIRS


def test_identical_pairs_count_once_and_stay_while_any_file_has_them(tmp_path):
    with built(tmp_path, PAIRS + PAIRS[:3]) as bank:
        bank.build(Order([po(tmp_path / "de.po", PAIRS[:2])]))
        assert sorted(pairs_of(bank)) == sorted(PAIRS)
        bank.build(Order(remove=[tmp_path / "memory.tmx"]))
        assert pairs_of(bank) == PAIRS[:2]


def test_a_small_change_extends_the_index_and_keeps_ids(tmp_path):
    new = ("Save the old new list.", "Speichere die alte neue Liste.")
    with built(tmp_path) as bank:
        ids = [example.id for example in bank.examples()]
        tmx(tmp_path / "memory.tmx", [new, *PAIRS[1:]])
        assert Stage.LINKING not in stages(bank)
        assert pairs_of(bank) == [*PAIRS[1:], new]
        assert [example.id for example in bank.examples()][:-1] == ids[1:]
        assert bank.search("old new")[0].text == "alte neue"
        tmx(tmp_path / "memory.tmx", PAIRS[20:])
        assert Stage.LINKING in stages(bank)


def test_saving_what_was_confirmed_moves_lines_but_writes_no_index(tmp_path):
    with built(tmp_path) as bank:
        bank.confirm("Yes", "Ja", Place(tmp_path / "memory.tmx"))
        tmx(tmp_path / "memory.tmx", [("Yes", "Ja"), *PAIRS])
        assert stages(bank) == {Stage.READING}
        assert bank.match(PAIRS[0][0])[0].example.line == 3


def test_a_large_bank_is_tuned_once_and_keeps_its_weights(tmp_path, monkeypatch):
    def tune(knowledge, progress, file_of):
        progress(1)
        return weights

    def weights_of(reader):
        with reader._reading() as direction:
            return direction.translator.weights.tolist()

    weights = {NAMES[0]: 0.5}
    monkeypatch.setattr("bkb.learn.tuning.tune", tune)
    with built(tmp_path) as bank:
        tmx(tmp_path / "memory.tmx", PAIRS[1:])
        assert Stage.TUNING not in stages(bank)
        assert weights_of(bank) == weight_vector(weights).tolist() != weights_of(bank.reversed())
        tmx(tmp_path / "memory.tmx", PAIRS[20:])
        assert Stage.TUNING in stages(bank)


def test_the_newest_wins_by_date_else_by_when_it_was_first_seen(tmp_path):
    dated = [("Yes", "Ja", 2020), ("Yes", "Jawohl", 2010), ("No", "Nein"), ("No", "Nee")]
    with built(tmp_path, dated + PAIRS) as bank:
        assert (best(bank, "Yes"), best(bank, "No")) == ("Ja", "Nee")
        bank.build(Order([tmx(tmp_path / "a.tmx", [("Yes", "Jo", 2015), ("No", "Nö")])]))
        assert (best(bank, "Yes"), best(bank, "No")) == ("Ja", "Nö")


def test_matches_work_before_a_first_build_has_linked_words(tmp_path):
    seen = []

    def look(progress):
        if progress.stage is Stage.LINKING:
            seen.append((bank.is_linked, best(bank, PAIRS[0][0])))

    with own_bank(tmp_path) as bank:
        bank.build(Order([tmx(tmp_path / "memory.tmx", PAIRS)]), look)
        assert set(seen) == {(False, PAIRS[0][1])}
        assert bank.is_linked


def test_stems_are_there_once_words_are_linked(tmp_path):
    with built(tmp_path, [*PAIRS, ("Open the folders.", "Öffne die Ordner.")]) as bank:
        assert bank.search("folder")[0].text == "Ordner"


def test_a_confirmation_made_during_a_build_is_kept(tmp_path):
    def confirm(progress):
        bank.confirm(progress.stage.value, "Bestätigt")

    with built(tmp_path, PAIRS[:9]) as bank:
        tmx(tmp_path / "memory.tmx", PAIRS)
        bank.build(progress=confirm)
        assert len(pairs_of(bank)) == len(PAIRS) + 4


@pytest.mark.parametrize("is_named", [True, False], ids=["named", "found"])
@pytest.mark.parametrize(
    "spoil",
    [
        lambda path: path.unlink(),
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(bytes(500)),
        lambda path: path.write_bytes(path.read_bytes()[:500]),
    ],
    ids=["missing", "empty", "zeroed", "cut short"],
)
def test_a_missing_or_unreadable_source_keeps_its_pairs_until_removed(tmp_path, spoil, is_named):
    memory = tmx(tmp_path / "memory.tmx", PAIRS)
    with own_bank(tmp_path) as bank:
        bank.build(Order([memory] if is_named else []))
        spoil(tmp_path / "memory.tmx")
        (source,) = bank.build().sources
        assert "memory.tmx" in source.problem
        assert pairs_of(bank) == PAIRS
        assert bank.build(Order(remove=[source.path])).removed == [source.path]
        assert pairs_of(bank) == []


def test_a_memory_that_was_emptied_loses_its_pairs(tmp_path):
    with built(tmp_path) as bank:
        tmx(tmp_path / "memory.tmx", [])
        assert not bank.build().sources[0].problem
        assert pairs_of(bank) == []


def test_a_removed_source_leaves_none_of_its_text_on_disk(tmp_path):
    secret = tmx(tmp_path / "secret.tmx", [("Zanzibar", "Sansibar")])
    with built(tmp_path) as bank:
        bank.build(Order([secret]))
        bank.build(Order(remove=[secret]))
        assert not any(b"Zanzibar" in path.read_bytes() for path in bank.folder.iterdir())


def test_a_removed_source_leaves_no_verb_phrases_and_no_notes_on_its_segments(tmp_path):
    secret = po(tmp_path / "secret.po", [("Zigzag now", "Zickzack"), ("Zebra", "Zebrastreifen")])
    with built(tmp_path) as bank:
        bank.build(Order([secret]))
        phrases, ids = PhraseFile(bank.folder), {each.source: each.id for each in bank.examples()}
        for verb, source in ("zigzag", "Zigzag now"), ("open", PAIRS[0][0]):
            phrases.save([Parsed(ids[source], 0, [VerbPhrase(verb, (Part(verb, range(1)),))])])
        bank.withhold("Zigzag now", Place(secret), "Zickzack")
        bank.withhold("Zebra", Place(secret), "Zebrastreifen")
        bank.confirm("Zebra", "Steppentier", Place(secret))
        bank.build(Order(remove=[secret]))
        left = b"".join(path.read_bytes() for path in bank.folder.iterdir()).lower()
        assert [word for word in (b"zigzag", b"zickzack", b"streifen") if word in left] == []
        assert phrases.patterns(None) == [("open", "open", 1)]
        assert best(bank, "Zebra") == "Steppentier"


def test_a_file_that_was_never_read_is_not_remembered(tmp_path):
    with built(tmp_path) as bank:
        report = bank.build(Order([write(tmp_path / "notes.docx", "")]))
        assert [bool(source.problem) for source in report.sources] == [False, True]
        assert len(bank.build().sources) == 1


@pytest.mark.parametrize("field", ["add", "glossaries", "remove"])
def test_a_mistyped_path_is_refused(tmp_path, field):
    with built(tmp_path) as bank, pytest.raises(BkbError, match=r"memroy\.tmx"):
        bank.build(Order(**{field: [tmp_path / "memroy.tmx"]}))


def test_documents_and_line_parallel_files_are_sources(tmp_path):
    write(tmp_path / "docs/guide.en.md", "# Rice\n\nWash the rice well.\n")
    write(tmp_path / "docs/guide.de.md", "# Reis\n\nWasche den Reis gut.\n")
    lines = write(tmp_path / "a.txt", "Yes\nNo\n"), write(tmp_path / "b.txt", "Ja\nNein\n")
    with own_bank(tmp_path) as bank:
        bank.build(Order([tmp_path / "docs"], parallel=[lines]))
        assert [each.path.name for each in bank.build().sources] == ["b.txt", "guide.de.md"]
        assert (best(bank, "No"), best(bank, "Rice")) == ("Nein", "Reis")


def test_a_workspace_can_be_moved_and_a_bank_copied_out_of_it(tmp_path):
    built(tmp_path / "here").close()
    root = (tmp_path / "here").rename(tmp_path / "there")
    with own_bank(root) as bank:
        assert stages(bank) == set()
    with Bank.open(shutil.copytree(bank.folder, tmp_path / "copy")) as copy:
        assert [source[::2] for source in copy.build().sources] == [(root / "memory.tmx", "")]
        assert pairs_of(copy) == PAIRS


def flip_a_byte(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


@pytest.mark.parametrize(
    "damage", [flip_a_byte, lambda p: p.write_bytes(b""), lambda p: p.unlink()]
)
def test_a_damaged_index_is_rebuilt_from_the_record_alone(tmp_path, damage):
    with built(tmp_path) as bank:
        bank.confirm("Yes", "Ja")
    (tmp_path / "memory.tmx").unlink()
    damage(index_of(bank))
    with Bank.create(bank.folder, LANGUAGES) as reopened:
        assert pairs_of(reopened) == [*PAIRS, ("Yes", "Ja")]
        assert reopened.search("small")[0].text == "kleine"
