"""Build a translation's tree from that of its original, through the word links."""

from collections.abc import Sequence

from bkb.align.itg_singletons import attaches_left, is_punctuation
from bkb.align.links import Link
from bkb.structure.sstc import NO_WORDS, ROOT, Node, Sstc, Words
from bkb.structure.synchronous import SynchronousSstc, group_links, synchronize
from bkb.text.languages import Language
from bkb.text.tokens import Token


def project(
    source: Sstc, tokens: Sequence[Token], links: Sequence[Link], language: Language
) -> SynchronousSstc:
    """Give the translation, `tokens` in `language`, the shape and the labels of the source."""
    flat = Sstc.flat(tokens)
    if not links:
        return synchronize(source, flat, links)
    groups = group_links(links, source, flat)
    source = source.merged(group.source for group in groups)
    images = {source.node_of[min(group.source)]: group.target for group in groups}
    nodes = _transfer(source, images)
    nodes += _unlinked_nodes(Sstc(tokens, nodes), language)
    return SynchronousSstc(source, Sstc(tokens, nodes), links)


def _transfer(source: Sstc, images: dict[int, Words]) -> list[Node]:
    """A node for each translated node and each phrase over one, from the top down."""
    linked = NO_WORDS.union(*(source.nodes[number].snode for number in images))
    nodes: list[Node] = []
    counterparts = {ROOT: ROOT}
    for number in source.top_down:
        node = source.nodes[number]
        head = counterparts[node.head]
        if number in images or (not node.snode and source.strees[number] & linked):
            # Below an untranslated root, the first node to be translated takes its place.
            head = 0 if head == ROOT and nodes else head
            counterparts[number] = len(nodes)
            nodes.append(node._replace(snode=images.get(number, NO_WORDS), head=head))
        else:
            counterparts[number] = head
    return nodes


def _unlinked_nodes(tree: Sstc, language: Language) -> list[Node]:
    """Hang each word that has no node on the nearest one, on the side that the language favours."""
    hosts = sorted(word for word in tree.node_of if not is_punctuation(tree.tokens[word]))
    nodes = []
    for word, token in enumerate(tree.tokens):
        if word in tree.node_of:
            continue
        before = [host for host in hosts if host < word][-1:]
        after = [host for host in hosts if host > word][:1]
        choices = before + after if attaches_left(language) else after + before
        is_last_sign = is_punctuation(token) and not after
        head = tree.node_of[choices[0]] if choices and not is_last_sign else tree.top_down[0]
        nodes.append(Node(frozenset([word]), head))
    return nodes
