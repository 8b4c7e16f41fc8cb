"""Drafts and ghost text with a model, through the bank, the command line and the server."""

import os
import signal
import sys
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bkb.bank import RuleKind
from bkb.machine.hypothesis import Hypothesis
from bkb.machine.status import State
from bkb.text.tokens import keeps_its_order, tokenize
from bkb.translate.ghost import ghost_text
from bkb.translate.translator import Translator
from tests.bank.helpers import LANGUAGES, PAIRS, built, own_bank, pairs_of
from tests.cli.helpers import bkb
from tests.server.client import catalog, running_editor, until

SOURCE, TARGET = "Feed the giraffe slowly.", "Füttere die Giraffe langsam."


@pytest.fixture(scope="module")
def _helped(tmp_path_factory):
    with built(tmp_path_factory.mktemp("helped")) as bank:
        yield bank


@pytest.fixture
def helped(_helped, marian):
    """A bank that waits for the tiny model."""
    if draft(_helped, SOURCE) != TARGET:
        _helped.use_machine(str(marian))
    return _helped


def draft(bank, source, **options):
    return bank.translate(source, **options)[0].text


def machine_words(suggestion):
    pieces = [piece for piece in suggestion.pieces if piece.kind is RuleKind.MACHINE]
    assert not any(piece.examples for piece in pieces)
    spans = (span for piece in pieces for span in piece.target)
    return " ".join(suggestion.text[slice(*span)] for span in spans)


def worker_of(bank):
    return bank._session.machines._running[bank.languages]._process


def test_the_model_gives_what_the_bank_lacks_and_says_so(helped):
    (found,) = helped.translate(SOURCE)
    assert found.text == TARGET
    assert "Giraffe" in machine_words(found)
    assert "Feed" in draft(helped, SOURCE, without=frozenset({RuleKind.MACHINE}))


def test_the_wording_of_the_bank_wins_where_it_knows_better(helped):
    assert draft(helped, "Open the page slowly.") == "Öffne die Seite langsam."


def test_a_term_wins(helped):
    term = helped.add_term("owls", "Käuze")
    assert draft(helped, "Feed the owls slowly.") == "Füttere die Käuze langsam."
    assert helped.ghost_text("Feed the owls slowly.", "Füttere die ").text.startswith("Käuze")
    helped.forget(term)


def test_an_empty_bank_follows_the_model(tmp_path, marian):
    with own_bank(tmp_path) as bank:
        bank.use_machine(str(marian))
        assert draft(bank, SOURCE) == TARGET
        assert bank.ghost_text(SOURCE, "Füttere die G").text.startswith("iraffe")


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("Feed the <b>giraffe</b> slowly.", "Füttere die <b>Giraffe</b> langsam."),
        ("Feed %s the {what} now.", "Füttere %s die {what} sofort."),
        ("Count the 9 owls.", "Zähle die 9 Eulen."),
        ("Feed the giraffe.\nCount the owls.", "Füttere die Giraffe.\nZähle die Eulen."),
    ],
)
def test_placeables_keep_their_places(helped, source, target):
    assert draft(helped, source) == target


def test_no_placeable_is_ever_lost_added_or_swapped(helped):
    words = [
        "Feed",
        "the",
        "giraffe",
        "owls",
        "zebra",
        ".",
        "€",
        "7",
        "9",
        "%s",
        "%d",
        "{0}",
        "X1",
        "<b>",
        "</b>",
        "<br/>",
        "www.a.org",
    ]

    @settings(max_examples=30)
    @given(st.lists(st.sampled_from(words), max_size=9).map(" ".join))
    def check(source):
        sides = map(tokenize, (source, draft(helped, source)), LANGUAGES)
        one, other = ([token for token in side if token.kind.is_placeable] for side in sides)
        assert Counter(token.text for token in one) == Counter(token.text for token in other)
        ordered = (
            [token.text for token in side if keeps_its_order(token)] for side in (one, other)
        )
        assert next(ordered) == next(ordered)

    check()


def test_ghost_text_follows_the_model_and_nothing_is_stored(helped):
    found = helped.ghost_text(SOURCE, "Füttere die ")
    assert found.text.startswith("Giraffe")
    assert "Giraffe" in machine_words(found)
    assert sorted(pairs_of(helped)) == sorted(PAIRS)
    assert not any(b"Giraffe" in path.read_bytes() for path in helped.folder.rglob("*.*"))


def test_a_word_can_come_from_the_continuation_alone(bank):
    def answer(request):
        text = " Okapikuh" if request.typed == "Füttere eine" else "" if request.typed else TARGET
        tokens = tokenize(text, LANGUAGES.target)
        return (Hypothesis(tokens, np.eye(5, len(tokens), dtype=np.float32), -0.1),)

    with bank.knowledge() as knowledge:
        evidence = Translator(knowledge, consult=answer).evidence(SOURCE)
        found = ghost_text(evidence, "Füttere eine O")
    assert machine_words(found).startswith("kapikuh")


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGSTOP")
def test_a_stalled_model_holds_nothing_up_and_a_dead_one_is_reported(bank, marian):
    alone, told = bank.ghost_text(SOURCE, "Füttere die "), []
    bank.use_machine(str(marian), told.append, waits=False)
    assert bank.await_machine("")
    os.kill(worker_of(bank).pid, signal.SIGSTOP)
    assert bank.ghost_text(SOURCE, "Füttere die ") == alone
    assert not bank.await_machine(SOURCE, 0.01)
    os.kill(worker_of(bank).pid, signal.SIGCONT)
    assert bank.await_machine(SOURCE)
    assert bank.ghost_text(SOURCE, "Füttere die ") == alone
    bank.prepare(SOURCE)
    assert bank.ghost_text(SOURCE, "Füttere die ").text.startswith("Giraffe")
    worker_of(bank).kill()
    assert bank.await_machine("Open the new owls.")
    assert draft(bank, "Open the new owls.").startswith("Öffne die neue")
    assert draft(bank, SOURCE) == TARGET
    assert told[-1].state is State.FAILED


def test_the_command_line_reads_the_variable(bank, marian, monkeypatch):
    monkeypatch.setenv("BKB_ENGINE", str(marian))
    result = bkb(["translate", "--json", "--bank", str(bank.folder)], SOURCE)
    (found,) = result.objects[0]["suggestions"]
    assert found["text"] == TARGET
    assert "machine" in [piece["kind"] for piece in found["pieces"]]


def test_the_command_line_goes_on_without_an_absent_model(bank, tmp_path, monkeypatch):
    monkeypatch.setenv("BKB_ENGINE", str(tmp_path / "{source}-{target}"))
    result = bkb(["translate", "--reverse", "--bank", str(bank.folder)], "Öffne die Seite.")
    assert (result.code, result.lines) == (0, ["Open the page."])
    assert "de-en: there is no such folder" in result.errors


async def test_the_server_suggests_explains_and_pretranslates(bank, marian, tmp_path):
    async with running_editor(tmp_path, bank=str(bank.folder), engine=str(marian)) as editor:
        page = editor.open("a.po", catalog((SOURCE, "Füttere die $0"), ("Count the owls.", "")))
        await until(lambda: editor.statuses.get(page.uri))
        await page.run("prepare")
        await until(lambda: getattr(editor.statuses[page.uri].machine, "state", ""), "ready")
        await page.run("prepare")
        assert (await page.ghost()).startswith("Giraffe")
        assert "machine translation" in await page.hover()
        assert "Machine: " in await page.go_to("the gir$0affe").hover()
        await page.run("pretranslate", minimum=0)
        assert 'msgstr "Zähle die Eulen."' in page.text


async def test_the_server_says_why_a_model_is_off(bank, tmp_path, monkeypatch):
    monkeypatch.setenv("BKB_ENGINE", str(tmp_path / "absent"))
    async with running_editor(tmp_path, bank=str(bank.folder)) as editor:
        page = editor.open("a.po", catalog(("Open the new page.", "$0")))
        assert await page.ghost() == "Öffne die neue Seite."
        await editor.message("there is no such folder")
        await until(lambda: getattr((editor.statuses.get(page.uri) or page), "machine", None))
        await until(lambda: editor.statuses[page.uri].machine.state, "failed")
        assert "no such folder" in editor.statuses[page.uri].machine.message
