"""What the translator decides is used at once, and outlasts restarts and builds."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bkb.bank import Bank, Order, Place, Standing, Structure
from bkb.errors import BkbError
from tests.bank.helpers import PAIRS, best, built, own_bank, pairs_of, po, tmx

SOURCE = "Dry the lid."
FIRST, SECOND = "Trockne den Deckel.", "Den Deckel trocknen."


@pytest.fixture
def bank(tmp_path):
    with built(tmp_path) as bank:
        yield bank


@pytest.fixture
def place(tmp_path):
    return Place(tmp_path / "de.po", 4)


def states(bank):
    """The bank as it is, as another process opens it, and after a build from scratch."""
    yield bank
    with Bank.open(bank.folder) as other:
        yield other
    filler = [(f"Filler {word}", f"Füller {word}") for word in "abcdefghijkl"]
    bank.build(Order([tmx(bank.folder.parent.parent / "filler.tmx", filler)]))
    yield bank


def save(bank, place, target):
    """Save the catalog with this target and build. Return the segment's targets in the bank."""
    bank.build(Order([po(place.path, [(SOURCE, target)])]))
    return [target for source, target in pairs_of(bank) if source == SOURCE]


def test_a_confirmation_replaces_that_segments_earlier_one(bank, place):
    bank.confirm(SOURCE, FIRST, place)
    assert bank.translate(SOURCE)[0].text == FIRST
    confirmed = bank.confirm(SOURCE, SECOND, place._replace(line=7))
    for state in states(bank):
        assert pairs_of(state).count((SOURCE, FIRST)) == 0
        assert state.translate(SOURCE)[0].text == SECOND
        example = state.example(confirmed)
        assert (example.standing, example.origin) == (Standing.CONFIRMED, f"{place.path}:7")


def test_other_files_contexts_and_plural_forms_are_other_segments(bank, place):
    changes = [{}, {"path": place.path.with_name("b.po")}, {"context": "lid"}, {"variant": 1}]
    for number, change in enumerate(changes):
        bank.confirm(SOURCE, f"Fassung {number}", place._replace(**change))
    assert len(bank.match(SOURCE, minimum=100)) == len(changes)


def test_confirming_a_known_pair_does_not_count_it_twice(bank, place):
    bank.confirm(*PAIRS[0], place)
    assert pairs_of(bank) == [*PAIRS[1:], PAIRS[0]]


def test_ghost_text_uses_a_confirmation_made_after_it_was_prepared(bank, place):
    bank.prepare(SOURCE)
    version = bank.version
    bank.confirm(SOURCE, FIRST, place)
    assert bank.version > version
    assert bank.alternatives(SOURCE, "")[0].text == FIRST


def test_another_window_sees_decisions_and_builds(bank, place, tmp_path):
    with Bank.open(bank.folder) as other:
        confirmed = other.confirm(SOURCE, FIRST, place)
        assert best(bank, SOURCE) == FIRST
        bank.forget(confirmed)
        tmx(tmp_path / "memory.tmx", PAIRS[:5])
        bank.build()
        assert pairs_of(other) == PAIRS[:5]


@pytest.mark.parametrize("target", ["", " \n", "\ud83d", "a" * 100_001])
def test_an_unfit_target_is_refused(bank, target):
    with pytest.raises(BkbError):
        bank.confirm(SOURCE, target)
    assert pairs_of(bank) == PAIRS


def test_forgetting_survives_a_new_import_and_can_be_undone(bank, tmp_path):
    forgotten = bank.forget(bank.match(PAIRS[3][0])[0].example.id)
    bank.build(Order([po(tmp_path / "again.po", PAIRS[:4])]))
    for state in states(bank):
        assert PAIRS[3] not in pairs_of(state)
    with pytest.raises(BkbError, match="no example"):
        bank.forget(forgotten.id)
    bank.restore(forgotten.source, forgotten.target)
    assert bank.match(PAIRS[3][0])[0].example.id == forgotten.id


def test_a_corrected_example_keeps_its_origin_and_leaves_its_file_alone(bank, tmp_path):
    text, (source, _) = (tmp_path / "memory.tmx").read_bytes(), PAIRS[0]
    old = bank.match(source)[0].example
    corrected = bank.correct(old.id, source, "Öffnen Sie die neue Datei.")
    for state in states(bank):
        assert [match.example.id for match in state.match(source, minimum=100)] == [corrected]
        assert state.example(corrected).origin == old.origin
    assert (tmp_path / "memory.tmx").read_bytes() == text


def test_corrected_links_are_learned_and_kept(bank):
    source, target = "Close the old list.", "Schließe die alte Liste."
    links = [((0, 5), (0, 8)), ((10, 13), (18, 23))]
    bank.correct_structure(source, target, Structure(links, [(0, None)]))
    for state in states(bank):
        assert [link[:2] for link in state.links(source, target)] == links
        assert {each.text: each.count for each in state.search("old")} == {"alte": 15, "Liste": 1}
        assert state.search("Print the empty")[0].text == "Drucke die leere"


def test_an_added_term_is_kept(bank):
    bank.add_term(" lid ", "Deckel")
    for state in states(bank):
        assert state.terms_in(SOURCE)[0].terms[0].target == "Deckel"


def test_a_saved_half_sentence_is_not_learned_even_after_a_restart(bank, place):
    bank.withhold(SOURCE, place)
    with Bank.open(bank.folder) as restarted:
        assert save(restarted, place, "Trockne d") == []
    assert list(bank.sources()[0].tally.skipped) == ["typed or drafted with bkb, and not confirmed"]


def test_a_finished_translation_stays_while_the_file_has_it(bank, place):
    bank.withhold(SOURCE, place, finished=FIRST)
    assert save(bank, place, FIRST) == [FIRST]
    assert save(bank, place, "Trockne den Topf") == []


def test_a_draft_is_not_learned_from_any_file_until_it_is_confirmed(bank, place):
    bank.withhold_drafts([(SOURCE, FIRST), PAIRS[0]])
    tmx(place.path.with_name("memory.tmx"), PAIRS[:-1])
    assert save(bank, place, FIRST) == []
    assert PAIRS[0] in pairs_of(bank)
    assert save(bank, place, SECOND) == [SECOND]


@pytest.mark.parametrize("on_disk", ["Trockne d", "Alt.", FIRST])
def test_a_file_that_lags_behind_does_not_undo_a_confirmation(bank, place, on_disk):
    bank.withhold(SOURCE, place, finished="Alt.")
    bank.confirm(SOURCE, FIRST, place)
    assert save(bank, place, on_disk) == [FIRST]


def test_a_file_last_saved_before_a_confirmation_does_not_undo_it(bank, place):
    po(place.path, [(SOURCE, SECOND)])
    bank.confirm(SOURCE, FIRST, place)
    bank.build(Order([place.path]))
    assert pairs_of(bank) == [*PAIRS, (SOURCE, FIRST)]


def test_a_later_change_in_the_file_replaces_the_confirmation(bank, place):
    bank.confirm(SOURCE, FIRST, place)
    assert save(bank, place, SECOND) == [SECOND]


def test_typing_after_a_confirmation_does_not_replace_it(bank, place):
    bank.confirm(SOURCE, FIRST, place)
    bank.withhold(SOURCE, place, finished=FIRST)
    assert save(bank, place, "Den Deck") == [FIRST]


def test_confirming_again_replaces_what_the_saved_file_gave(bank, place):
    save(bank, place, FIRST)
    bank.confirm(SOURCE, FIRST, place)
    bank.confirm(SOURCE, SECOND, place)
    assert pairs_of(bank) == [*PAIRS, (SOURCE, SECOND)]


def test_a_confirmation_follows_its_segment_to_a_new_line(bank, place):
    confirmed = bank.confirm(SOURCE, FIRST, place)
    bank.build(Order([po(place.path, [("Yes", "Ja"), (SOURCE, FIRST)])]))
    assert (bank.example(confirmed).line, bank.sources()[0].tally.pairs) == (7, 2)


STEPS = st.tuples(
    st.sampled_from(["confirm", "forget", "restore", "import", "drop", "build"]),
    st.sampled_from(["Yes", "No"]),
    st.sampled_from(["Ja", "Nein", "Doch"]),
)


@settings(max_examples=15)
@given(st.lists(STEPS, min_size=4, max_size=12))
def test_any_history_gives_what_plain_sets_give(steps):
    confirmed, forgotten, in_file, imported = {}, set(), {}, set()
    with (
        tempfile.TemporaryDirectory() as root,
        built(Path(root)) as bank,
        own_bank(Path(root)) as other,
    ):
        for action, *texts in steps:
            pair = tuple(texts)
            ids = [each.id for each in bank.examples() if (each.source, each.target) == pair]
            if action == "confirm":
                bank.confirm(*pair)
                confirmed[pair[0]] = pair
                forgotten.discard(pair)
            elif action == "forget" and ids:
                bank.forget(ids[0])
                forgotten.add(pair)
            elif action == "restore":
                bank.restore(*pair)
                forgotten.discard(pair)
            elif action != "forget":
                in_file[pair] = action == "import" or (action == "build" and in_file.get(pair))
                imported = {each for each, is_there in in_file.items() if is_there}
                tmx(Path(root, "memory.tmx"), [*PAIRS, *sorted(imported)])
                bank.build()
            expected = sorted({*PAIRS, *imported, *confirmed.values()} - forgotten)
            assert sorted(pairs_of(bank)) == sorted(pairs_of(other)) == expected
