"""Install the Python that runs in the site's pages: Pyodide from npm, and NumPy's wheel for it."""

from __future__ import annotations

import hashlib
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from tools.address import ROOT

FOLDER = ROOT / "_build" / "python"
# The wheel's Python and platform are those of this Pyodide, so the two change together.
_PYODIDE = ["npm", "pack", "--silent", "pyodide@314.0.8"]
_NUMPY = [
    *(sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check"),
    *("numpy==2.6.0", "--no-deps", "--only-binary=:all:"),
    *("--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32"),
]
_SHA256 = {
    "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
    "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
}
_SERVED = [
    *("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm"),
    *("python_stdlib.zip", "pyodide-lock.json"),
]


def main() -> None:
    with TemporaryDirectory() as scratch:
        for command in (_PYODIDE, _NUMPY):
            subprocess.run(command, cwd=scratch, check=True, stdout=subprocess.DEVNULL)
        wheel, package = sorted(Path(scratch).iterdir())
        for file in (wheel, package):
            if hashlib.sha256(file.read_bytes()).hexdigest() not in _SHA256:
                raise SystemExit(f"{file.name} is not the pinned file: its checksum differs")
        shutil.rmtree(FOLDER, ignore_errors=True)
        FOLDER.mkdir(parents=True)
        shutil.copy(wheel, FOLDER)
        with tarfile.open(package) as archive:
            for name in _SERVED:
                (FOLDER / name).write_bytes(archive.extractfile(f"package/{name}").read())


if __name__ == "__main__":
    main()
