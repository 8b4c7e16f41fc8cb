import pytest

from bkb.formats import Kind, declared_languages
from tests.formats.helpers import pairs, read, skipped

VERSION_2 = """<martif xml:lang="en"><text><body>
<termEntry>
  <langSet xml:lang="fr"><tig><term>vis</term></tig></langSet>
  <langSet xml:lang="de-DE">
    <tig><term>Bolzen</term><termNote>deprecatedTerm-admn-sts</termNote></tig>
    <tig><term>Schräubchen</term><termNote type="usageNote">Obsolete in ads</termNote></tig>
    <tig><term>Schraube</term><termNote>preferredTerm-admn-sts</termNote></tig>
  </langSet>
  <langSet xml:lang="en"><tig><term>wood
      <hi>screw</hi></term></tig></langSet>
</termEntry>
<termEntry><langSet xml:lang="en"><tig><term>nut</term></tig></langSet></termEntry>
</body></text></martif>"""
NESTED = VERSION_2.replace("<tig>", "<ntig><termGrp>").replace("</tig>", "</termGrp></ntig>")
VERSION_3 = (
    VERSION_2.replace("martif", "tbx")
    .replace("termEntry", "conceptEntry")
    .replace("langSet", "langSec")
    .replace("tig>", "termSec>")
)


@pytest.mark.parametrize("text", [VERSION_2, NESTED, VERSION_3], ids=["2", "2 nested", "3"])
def test_usable_terms_with_the_preferred_first(tmp_path, text):
    reading = read(tmp_path / "a.tbx", text)
    assert pairs(reading) == [("wood screw", "Schraube"), ("wood screw", "Schräubchen")]
    assert reading[0].kind is Kind.TERM
    assert skipped(reading) == [(12, "not in both languages")]
    assert list(map(str, declared_languages(tmp_path / "a.tbx").targets)) == ["fr", "de-DE"]
