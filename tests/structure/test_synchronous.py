"""The figures of Al-Adhaileh and Tang, and what must hold for any pair."""

import json
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bkb.align.links import Link
from bkb.errors import BkbError
from bkb.structure.analysis import HeadCorrections, analyse_from_links, analyse_from_tree
from bkb.structure.drawing import as_svg
from bkb.structure.notation import as_json, as_text, node_intervals, node_name
from bkb.structure.penn import read_penn
from bkb.structure.projection import project
from bkb.structure.sstc import ROOT
from bkb.structure.synchronous import synchronize
from tests.structure.figures import linked_pair, tree, worded, written

PICKS = linked_pair("ms", "he picks the ball up", "dia kutip bola itu", "0-0 1-1 2-3 3-2 4-1")


def projected(pair, heads):
    return analyse_from_tree(pair, tree(pair.source, heads)).trees


def labels(sstc):
    return {f"{node_name(sstc, n)} {node_intervals(sstc, n)}" for n in range(len(sstc.nodes))}


def test_all_cats_eat_mice():
    cats = tree(linked_pair("ms", "all cats eat mice", "", "").source, "1 2 -1 2")
    assert labels(cats) == {"eat (2-3/0-4)", "cats (1-2/0-2)", "all (0-1/0-1)", "mice (3-4/3-4)"}


def test_picks_up_is_one_node():
    assert as_text(projected(PICKS, "1 -1 3 1 1")).splitlines() == [
        "Source",
        "  0 he 1 picks 2 the 3 ball 4 up 5",
        "  picks … up (1-2+4-5/0-5)",
        "  ├─ he (0-1/0-1)",
        "  └─ ball (3-4/2-4)",
        "     └─ the (2-3/2-3)",
        "",
        "Target",
        "  0 dia 1 kutip 2 bola 3 itu 4",
        "  kutip (1-2/0-4)",
        "  ├─ dia (0-1/0-1)",
        "  └─ bola (2-3/2-4)",
        "     └─ itu (3-4/3-4)",
        "",
        "Index Stree",
        "  (0-5, 0-4)  he picks the ball up ↔ dia kutip bola itu",
        "  (0-1, 0-1)  he ↔ dia",
        "  (2-4, 2-4)  the ball ↔ bola itu",
        "  (2-3, 3-4)  the ↔ itu",
        "",
        "Index Snode",
        "  (0-1, 0-1)      he ↔ dia",
        "  (1-2+4-5, 1-2)  picks … up ↔ kutip",
        "  (2-3, 3-4)      the ↔ itu",
        "  (3-4, 2-3)      ball ↔ bola",
    ]


def test_the_biparse_alone_gives_the_same_trees():
    counts = [5, 1, 9, 2, 5]
    assert as_text(analyse_from_links(PICKS, counts).trees) == as_text(
        projected(PICKS, "1 -1 3 1 1")
    )


def test_sub_sstcs_keep_their_intervals():
    parts = projected(PICKS, "1 -1 3 1 1").parts()
    [ball] = [part for part in parts if len(part.source.nodes) == 2]
    assert len(parts) == 4
    assert written(ball.stree_index()) == {"2-4, 2-4", "2-3, 3-4"}
    assert written(ball.snode_index()) == {"3-4, 2-3", "2-3, 3-4"}


def test_ne_pas_and_an_empty_correspondence():
    links = "0-0 1-4 1-6 3-6 2-1 2-5 4-2 6-3"
    pair = linked_pair("fr", "I did not give it to him", "Je ne le lui ai pas donné", links)
    trees = projected(pair, "3 3 -1 2 3 3 5")
    assert {"ne … pas (1-2+5-6/0-7)", "ai … donné (4-5+6-7/0-1+2-5+6-7)"} < labels(trees.target)
    assert written(trees.snode_index()) == {
        "2-3, 1-2+5-6", "1-2+3-4, 4-5+6-7", "0-1, 0-1", "4-5, 2-3", "5-6, Ø", "6-7, 3-4"
    }  # fmt: skip
    assert {"0-7, 0-7", "0-2+3-7, 0-1+2-5+6-7", "0-1, 0-1"} < written(trees.stree_index())
    assert ("to him", "lui") in worded(trees, trees.phrases())


def test_crossed_dependencies():
    links = "0-0 0-1 0-2 1-6 2-4 2-5 3-3"
    pair = linked_pair("fr", "hopefully Kim misses Dale", "on espère que Dale manque à Kim", links)
    trees = projected(pair, "2 2 -1 2")
    assert written(trees.stree_index()) == {"0-1, 0-3", "1-2, 6-7", "0-4, 0-7", "3-4, 3-4"}
    assert written(trees.snode_index()) == {"0-1, 0-3", "1-2, 6-7", "2-3, 4-6", "3-4, 3-4"}


def test_a_penn_bracketing_is_compiled_and_transferred():
    bracketing = (
        "(S (NP (NPL The basic idea) (PP of (NPL example-based parsing)))"
        " (VP is (ADJP very simple)))"
    )
    malay = "Idea asas bagi penghuraian berasaskan-contoh adalah mudah"
    pair = linked_pair("ms", "", malay, "1-1 2-0 3-2 4-6 5-5 6-4 7-3 8-7 10-8")
    english = read_penn(bracketing, pair.languages.source)
    trees = project(english, pair.target, pair.links, pair.languages.target)
    assert {"S (Ø/0-11)", "NP (Ø/0-8)", "PP (Ø/3-8)", "The basic idea (0-3/0-3)"} < labels(english)
    assert labels(trees.target) == {
        "S (Ø/0-9)", "NP (Ø/0-7)", "NPL (Ø/0-2)", "Idea asas (0-2/0-2)", "PP (Ø/2-7)",
        "bagi (2-3/2-3)", "NPL (Ø/3-7)", "penghuraian berasaskan-contoh (3-7/3-7)", "VP (Ø/7-9)",
        "adalah (7-8/7-8)", "ADJP (Ø/8-9)", "mudah (8-9/8-9)",
    }  # fmt: skip
    assert {"0-8, 0-7", "8-11, 7-9", "3-8, 2-7"} < written(trees.stree_index())


def test_an_unbalanced_bracketing_is_refused():
    with pytest.raises(BkbError, match="Balance"):
        read_penn("(S (NP it)", PICKS.languages.source)


def test_links_extend_to_phrases_along_two_given_trees():
    english = "The car came at me from the side at the intersection"
    pair = linked_pair("ja", english, "交差点 で 突然 あの 車 が 飛び出し て 来た", "")
    at = {token.text: place for place, token in enumerate(pair.target)}
    links = [Link(1, at["車"]), Link(2, 8), Link(10, at["交差点"])]
    japanese = tree(pair.target, "8 0 8 4 8 4 8 6 -1" + " 8" * (len(pair.target) - 9))
    trees = synchronize(tree(pair.source, "1 2 -1 2 3 2 7 5 2 10 8"), japanese, links)
    assert worded(trees, trees.phrases()) == {
        ("The car", "あの 車 が"),
        (
            "came at me from the side",
            trees.target.text(frozenset([2, *range(6, len(pair.target))])),
        ),
        ("at the intersection", "交差点 で"),
    }


def test_a_doubtful_link_must_agree_with_the_parse():
    pair = linked_pair("ms", "a b c", "x y z", "0-1 1-0")
    pair = pair._replace(links=[*pair.links, Link(2, 2, 0.4)])
    assert len(projected(pair, "1 2 -1").links) == 3
    assert len(projected(pair, "-1 2 0").links) == 2


def test_corrected_heads_change_the_index():
    analysis = analyse_from_links(PICKS, [5, 1, 2, 9, 5])
    corrected = analysis.corrected(HeadCorrections([(2, 3)], [(3, 2)]))
    assert "2-3, 3-4" not in written(analysis.trees.stree_index())
    assert "2-3, 3-4" in written(corrected.trees.stree_index())
    with pytest.raises(BkbError, match="shorter"):
        analysis.corrected(HeadCorrections([(0, 5)]))


def test_an_empty_side_has_no_nodes():
    trees = analyse_from_links(linked_pair("ms", "a", "", ""), [1]).trees
    assert written(trees.snode_index()) == {"0-1, Ø"}
    assert "<text" in as_svg(trees)


def test_text_stays_text():
    pair = linked_pair("ms", "<script> & \x1b\n", "]]> \uffff", "0-0")
    trees = analyse_from_links(pair, [1] * 4).trees
    assert {"<script>", "&", r"\x1b", r"\n"} < set(ElementTree.fromstring(as_svg(trees)).itertext())
    assert "\x1b" not in as_text(trees)


@st.composite
def analyses(draw):
    texts = [
        " ".join(draw(st.lists(st.sampled_from("ab.,"), min_size=1, max_size=8))) for _ in range(2)
    ]
    pair = linked_pair(draw(st.sampled_from(["ms", "ja"])), *texts, "")
    places = [st.integers(0, len(side) - 1) for side in pair[1:3]]
    cells = draw(st.dictionaries(st.tuples(*places), st.floats(0.05, 1), max_size=10))
    pair = pair._replace(links=[Link(*cell, chance) for cell, chance in cells.items()])
    if draw(st.booleans()):
        analysis = analyse_from_links(pair, [1] * len(pair.source))
    else:
        heads = [draw(st.integers(0, n - 1)) if n else ROOT for n in range(len(pair.source))]
        analysis = analyse_from_tree(pair, tree(pair.source, " ".join(map(str, heads))))
    moves = [st.lists(st.tuples(word, word | st.just(ROOT)), max_size=3) for word in places]
    return analysis.corrected(HeadCorrections(*map(draw, moves)))


@given(analyses())
def test_any_links_and_corrections_give_two_whole_trees(analysis):
    trees = analysis.trees
    for side in trees.source, trees.target:
        assert sorted(word for node in side.nodes for word in node.snode) == list(
            range(len(side.tokens))
        )
        assert sorted(side.top_down) == list(range(len(side.nodes)))
        assert len(side.children[ROOT]) == 1
    for source, target in trees.stree_index() + trees.snode_index() + trees.phrases():
        assert all((link.source in source) == (link.target in target) for link in trees.links)
    assert len(json.loads(json.dumps(as_json(trees)))["source"]["nodes"]) == len(trees.source.nodes)
    assert ElementTree.fromstring(as_svg(trees)).tag.endswith("svg")
