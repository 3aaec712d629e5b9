"""Opens a student's own copy of the notebooks in JupyterLab."""

import os
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import quote

from dflearn.errors import DflearnError
from dflearn.homework.private import Secrets

DEFAULT_FOLDER = Path("dflearn-notebooks")
_PARTS = ("notebooks", "exercises", "docs")
_ON_THE_CODE = ("architecture.md", "extending.md", "from-text-to-pairs.md")
"""These pages link to the source, which the course's folder lacks."""
_CONFIG = Path(__file__).resolve().with_name("lab_config")
"""A Jupyter configuration folder. It changes one default, so that no question about news covers the widgets."""


def launch(folder: Path | None, jupyter_args: Sequence[str], instructor: bool = False) -> int:
    """Copy the notebooks to `folder`, and serve it until Jupyter stops. Gives Jupyter's exit status."""
    if find_spec("jupyterlab") is None:
        raise DflearnError("JupyterLab is not installed. Install it with: pip install jupyterlab")
    folder = (folder or DEFAULT_FOLDER).expanduser().absolute()
    different = copy_course(folder, instructor)
    print(f"Your notebooks are in {folder}", flush=True)
    if different:
        names = ", ".join(path.as_posix() for path in different)
        print(f"Kept as you left them: {names}. For a fresh copy of one, rename it and start again.", flush=True)
    return _serve(jupyter_arguments(folder, jupyter_args))


def copy_course(folder: Path, instructor: bool = False) -> list[Path]:
    """Copy the files that `folder` lacks. Gives those that it has already, but with other contents.

    Only an `instructor` gets the assignment files, which hold hidden faults and model answers.
    """
    shipped, different = _shipped(), []
    secrets = Secrets(shipped / "exercises", instructor)
    for file in _files(shipped):
        if secrets.of(shipped / file):
            continue
        target, content = folder / file, (shipped / file).read_bytes()
        try:
            if not os.path.lexists(target):
                _create(target, content)
            elif not target.is_file() or target.read_bytes() != content:
                different.append(file)
        except OSError as error:
            raise DflearnError(
                f"Cannot copy the notebooks to {folder}: {error.strerror} ({error.filename or target}). "
                "Name another folder, as in: dflearn lab ~/dflearn-notebooks"
            ) from None
    return different


def jupyter_arguments(folder: Path, given: Sequence[str]) -> list[str]:
    """The given options, after those of ours that they do not replace. Jupyter refuses an option that comes twice."""
    first = next(file for file in _files(_shipped()) if file.suffix == ".ipynb")
    ours = {
        ("root_dir", "notebook_dir"): f"--ServerApp.root_dir={folder}",
        ("default_url",): f"--LabApp.default_url=/lab/tree/{quote(first.as_posix())}",
    }
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        ours[("allow_root",)] = "--allow-root"
    named = {option.partition("=")[0].lstrip("-").rpartition(".")[2].replace("-", "_") for option in given}
    return [*(option for names, option in ours.items() if named.isdisjoint(names)), *given]


def _shipped() -> Path:
    """A wheel has the notebooks inside the package, and a checkout has them beside it."""
    package = Path(__file__).resolve().parent
    for place in (package, package.parent):
        if any((place / _PARTS[0]).glob("*.ipynb")):
            return place
    raise DflearnError("This installation of dflearn has lost its notebooks. Install it again.")


def _files(shipped: Path) -> list[Path]:
    found = (path for part in _PARTS for path in sorted((shipped / part).rglob("*")) if path.is_file())
    relative = (path.relative_to(shipped) for path in found if path.name not in _ON_THE_CODE)
    return [path for path in relative if not any(name.startswith((".", "__pycache__")) for name in path.parts)]


def _create(target: Path, content: bytes) -> None:
    """Half a file is removed, since the next start would keep it as the student's work."""
    target.parent.mkdir(parents=True, exist_ok=True)
    file = target.open("xb")
    try:
        with file:
            file.write(content)
    except BaseException:
        target.unlink()
        raise


def _serve(arguments: list[str]) -> int:
    """Jupyter runs in this process, so Ctrl-C and `docker stop` reach it, and it cannot be left behind."""
    from jupyterlab.labapp import main

    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, (os.getenv("JUPYTER_CONFIG_PATH"), str(_CONFIG))))
    try:
        main(arguments)  # type: ignore[no-untyped-call]
    except SystemExit as stop:
        if isinstance(stop.code, str):
            raise DflearnError(stop.code) from None
        return stop.code or 0
    return 0
