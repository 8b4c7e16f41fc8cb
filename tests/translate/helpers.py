from bkb.bank import Order
from bkb.learn.evaluation import learned
from bkb.store.corpus import Entry
from bkb.text.languages import parse_pair
from tests.bank.helpers import PAIRS, own_bank, write

# No example has "Print" with "small", or "empty" with "page".
GAPPED = [
    pair for pair in PAIRS if "Print the small" not in pair[0] and "empty page" not in pair[0]
]


def bank_of(folder, pairs, target="de", glossary=()):
    def table(name, rows):
        lines = [("en", target), *rows]
        return write(folder / name, "".join(f"{one}\t{other}\n" for one, other in lines))

    bank = own_bank(folder, parse_pair("en", target))
    glossaries = [table("terms.tsv", glossary)] if glossary else []
    bank.build(Order([table("memory.tsv", pairs)], glossaries))
    return bank


def knowledge_of(pairs, target="de"):
    entries = [Entry(number, *pair) for number, pair in enumerate(pairs)]
    return learned(entries, parse_pair("en", target))
