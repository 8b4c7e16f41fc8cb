"""Time the learning of templates from the first pairs of a set's memory.

python benchmarks/templates.py SET --cache build/training --sizes 6000 60000
"""

import argparse
from pathlib import Path
from time import process_time

import numpy as np
from corpora import learned

from bkb.rules.knowledge import Knowledge
from bkb.rules.templates.agreement import agreement_of
from bkb.rules.templates.library import library_of

WARM_UP = 300  # pairs, enough to have every kernel loaded


def learn(knowledge: Knowledge) -> str:
    started = process_time()
    agreement_of(knowledge)
    weighed = process_time()
    library = library_of(knowledge)
    templates = library.learn_around(np.arange(len(knowledge.corpus)), lambda _: None)
    seconds = process_time() - weighed
    return (
        f"{len(knowledge.corpus):,} pairs: endings weighed in {weighed - started:.1f} s; "
        f"{len(templates):,} templates in {seconds:.1f} s, "
        f"{1000 * seconds / len(knowledge.corpus):.2f} ms a pair"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--sizes", type=int, nargs="+", default=[6000, 60000])
    options = parser.parse_args()
    learn(learned(options.set, options.cache, size=WARM_UP))
    for size in options.sizes:
        print(learn(learned(options.set, options.cache, size=size)), flush=True)


if __name__ == "__main__":
    main()
