import csv
import io

from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from bkb.formats import Kind, Unit, write_tmx, write_tsv
from tests.formats.helpers import EN_DE, read, tmx, tu, xliff

CHARACTERS = "aé😀 \"'<>&=-,;]"
TEXTS = st.text(CHARACTERS + "\t\n", max_size=8).map(lambda text: f"{text}x{text}")
UNITS = st.builds(
    Unit,
    TEXTS,
    TEXTS.map(lambda text: text + "y"),
    st.just(0),
    context=TEXTS,
    codes=st.just(""),
    date=st.none() | st.integers(1, 2**32),
    kind=st.sampled_from(Kind),
    digest=st.just(0),
)


def written(write, units):
    out = io.StringIO()
    write(units, EN_DE, out)
    return out.getvalue()


@given(st.lists(UNITS, min_size=1, max_size=3))
def test_tmx_comes_back_whole(tmp_path_factory, units):
    text = written(write_tmx, units)
    reading = read(tmp_path_factory.getbasetemp() / "a.tmx", text)
    assert [unit._replace(line=0, digest=0) for unit in reading] == units
    segments = etree.fromstring(text.encode()).iter("seg")
    assert [seg.text for seg in segments] == [side for unit in units for side in unit[:2]]


@given(st.lists(UNITS, min_size=1, max_size=3))
def test_tsv_is_text_to_a_spreadsheet(units):
    rows = list(csv.reader(io.StringIO(written(write_tsv, units)), delimiter="\t"))[1:]
    for row, unit in zip(rows, units, strict=True):
        for cell, text in zip(row, unit[:2], strict=True):
            assert cell in (text, f"'{text}")
            assert not cell.startswith(("=", "-"))


@given(st.lists(UNITS, min_size=1, max_size=3))
def test_tsv_comes_back_whole(tmp_path_factory, units):
    reading = read(tmp_path_factory.getbasetemp() / "a.tsv", written(write_tsv, units))
    assert [unit[:2] for unit in reading] == [unit[:2] for unit in units]


def test_a_cell_with_a_tab_and_a_line_end_stays_one_cell(tmp_path):
    pairs = [*((f"one {n}", f"eins {n}") for n in range(5000)), ("x\ty\nz", "a\nb\tc")]
    text = written(write_tsv, (Unit(*pair, 0) for pair in pairs))
    assert [unit[:2] for unit in read(tmp_path / "a.tsv", text)] == pairs


def test_inline_codes_keep_each_sides_markup(tmp_path):
    def segment(page, text):
        return (
            f'<bpt i="1" x="1" type="link">&lt;a href="{page}"&gt;</bpt>{text}'
            '<ept i="1">&lt;/a&gt;</ept><ph x="2">{0}</ph><it pos="begin" x="3">\\b</it>'
        )

    source, target = segment("en", "a"), segment("de", "b")
    [unit] = read(tmp_path / "a.tmx", tmx(tu(source, target)))
    assert f'"en"><seg>{source}</seg>' in written(write_tmx, [unit])
    assert f'"de"><seg>{target}</seg>' in written(write_tmx, [unit])
    assert f'"en"><seg>{target}</seg>' in written(write_tmx, [unit.reversed()])


def test_markup_that_xliff_2_keeps_apart_is_exported(tmp_path):
    data = "".join(f'<data id="{name}">[{name}]</data>' for name in "ocp")
    content = '<pc id="1" dataRefStart="o" dataRefEnd="c">{}</pc><ph id="2" dataRef="p"/>'
    segment = f"<source>{content.format('a')}</source><target>{content.format('b')}</target>"
    text = xliff(f"<unit><originalData>{data}</originalData><segment>{segment}</segment></unit>")
    exported = etree.fromstring(written(write_tmx, read(tmp_path / "a.xlf", text)).encode())
    texts = ["".join(seg.itertext()) for seg in exported.iter("seg")]
    assert texts == ["[o]a[c][p]", "[o]b[c][p]"]
