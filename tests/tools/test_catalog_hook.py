"""Building the library compiles its translations."""

import gettext
import io
import shutil
import zipfile

from hatchling.builders.wheel import WheelBuilder

from tools.address import ROOT

CATALOG = "dputil/locale/ja/LC_MESSAGES/dputil"


def test_a_wheel_has_every_translation_but_the_fuzzy_ones(tmp_path):
    (tmp_path / CATALOG).parent.mkdir(parents=True)
    for name in ("pyproject.toml", "hatch_build.py", ".gitignore", "dputil/__init__.py"):
        shutil.copy(ROOT / name, tmp_path / name)
    text = (ROOT / f"{CATALOG}.po").read_text(encoding="utf-8")
    text = text.replace('msgid "heads"', '#, fuzzy\nmsgid "heads"')
    (tmp_path / f"{CATALOG}.po").write_text(text, encoding="utf-8")
    (wheel,) = WheelBuilder(str(tmp_path)).build(versions=["standard"])
    with zipfile.ZipFile(wheel) as files:
        catalog = gettext.GNUTranslations(io.BytesIO(files.read(f"{CATALOG}.mo")))
    assert (catalog.gettext("heads"), catalog.gettext("tails")) == ("heads", "裏")
