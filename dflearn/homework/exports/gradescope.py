"""Builds a Gradescope autograder: two scripts, the key, and dflearn itself."""

import json
from importlib.metadata import requires
from pathlib import Path

from dflearn.files.archives import zipped
from dflearn.homework.key import FILE_NAME, Key

_PACKAGE = Path(__file__).resolve().parents[2]
_SCRIPTS = Path(__file__).with_name("gradescope_scripts")
_LEFT_OUT = {"__pycache__", "notebooks", "exercises"}


def autograder_zip(
    key: Key, visibility: str = "after_published", release: bool = False, grade_outdated: bool = False
) -> bytes:
    """The zip to upload. `visibility` is when students see their marks, and with `release` the solutions."""
    # A checkout on Windows may have given the scripts line ends that Bash refuses.
    scripts = {path.name.removesuffix(".in"): path.read_bytes().replace(b"\r\n", b"\n") for path in _SCRIPTS.iterdir()}
    settings = {"visibility": visibility, "release": release, "grade_outdated": grade_outdated}
    files = {FILE_NAME: key.encoded(), "settings.json": json.dumps(settings).encode()}
    files["requirements.txt"] = "".join(
        f"{line}\n" for line in requires("dflearn") or () if "extra" not in line
    ).encode()
    for path in _PACKAGE.rglob("*"):
        if path.is_file() and _LEFT_OUT.isdisjoint((inside := path.relative_to(_PACKAGE)).parts):
            files[f"dflearn/{inside.as_posix()}"] = path.read_bytes()

    return zipped(dict(sorted((scripts | files).items())), programs=scripts)
