"""The examples in the README and docs/ run, and print what the page shows.

Each page gets a copy of the sample with its bank built, and its blocks are taken in order:

- `console`: lines of `$ bkb ...`, `$ echo "..." | bkb ...` (either may end in `> FILE`) and
  `$ cat FILE`. Under each stands its standard error and then its output, unless it merely succeeds.
- `pycon`: a doctest.
- Any block with a file name after its language, such as `toml bkb.toml`, is saved as that file.

White space is normalised, and `...` matches anything.
"""

import doctest
import re
import shlex
import shutil
from importlib.resources import files
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from bkb.structure.parser import can_parse
from bkb.text.languages import parse_language
from tests.cli.helpers import bkb

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    folder = shutil.copytree(files("bkb") / "sample", tmp_path_factory.mktemp("docs") / "sample")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        assert bkb("build").code == 0
    return folder


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_examples(page, sample, tmp_path, monkeypatch):
    if page.stem == "verb-patterns" and not can_parse(parse_language("en")):
        pytest.skip("the English parser is not installed")
    monkeypatch.chdir(shutil.copytree(sample, tmp_path / "sample"))
    run_page(page.read_text(encoding="utf-8"), page.name)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_to_files(page):
    blocks = MarkdownIt("gfm-like", {"linkify": False}).parse(page.read_text(encoding="utf-8"))
    tokens = (token for block in blocks for token in block.children or ())
    links = (token.attrs.get("href") or token.attrs.get("src") for token in tokens)
    paths = (link.partition("#")[0] for link in links if link and "://" not in link)
    assert [path for path in paths if not (page.parent / path).exists()] == []


@pytest.mark.parametrize(
    "page",
    [
        "```console\n$ bkb --help\nUsage: something else\n```",
        "```console\n$ bkb no-such-command\n```",
        "```pycon\n>>> 1 + 1\n3\n```",
    ],
)
def test_a_wrong_example_is_noticed(page):
    with pytest.raises(AssertionError):
        run_page(page, "wrong.md")


def run_page(text, name):
    names = {}
    for block in (token for token in MarkdownIt().parse(text) if token.type == "fence"):
        language, _, file = block.info.partition(" ")
        if file:
            Path(file).parent.mkdir(parents=True, exist_ok=True)
            Path(file).write_text(block.content, encoding="utf-8")
        elif language == "console":
            run_console(block.content, f"{name}:{block.map[0] + 1}")
        elif language == "pycon":
            names = run_python(block.content, names, name, block.map[0] + 1)


def run_console(content, place):
    for example in re.split(r"^\$ ", content, flags=re.MULTILINE)[1:]:
        command, _, shown = example.partition("\n")
        code, printed = run_command(shlex.split(command, comments=True))
        is_right = doctest.OutputChecker().check_output(shown, printed, FLAGS)
        assert is_right if shown.strip() else code == 0, f"{place}\n$ {command}\n{printed}"


def run_command(words, stdin=""):
    match words:
        case ["cat", file]:
            return 0, Path(file).read_text(encoding="utf-8")
        case ["echo", text, "|", *command]:
            return run_command(command, text + "\n")
        case ["bkb", *arguments, ">", file]:
            result = bkb(arguments, stdin)
            Path(file).write_bytes(result.data)
            return result.code, result.errors
        case ["bkb", *arguments]:
            result = bkb(arguments, stdin)
            return result.code, result.errors + result.text
    pytest.fail(f"Put `{shlex.join(words)}` in an sh block, which is not run.")


def run_python(content, names, name, line):
    test = doctest.DocTestParser().get_doctest(content, names, name, name, line)
    report = []
    runner = doctest.DocTestRunner(optionflags=FLAGS, verbose=False)
    assert not runner.run(test, out=report.append, clear_globs=False).failed, "".join(report)
    return test.globs
