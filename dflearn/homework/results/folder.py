"""Which files of a results folder a run may replace. It never destroys what someone else put there."""

import os
from collections.abc import Mapping
from itertools import count
from pathlib import PurePosixPath

from dflearn.errors import DflearnError
from dflearn.files.names import is_inside
from dflearn.files.publishing import Draft, digest_at


def publish(files: Draft, ours: Mapping[str, str], is_first_run: bool) -> dict[str, str]:
    """Replaces the files whose digests are in `ours`. Gives the name under which each edited file is kept."""
    found = {name: digest_at(files.folder / name) for name in (*files.digests, *filter(is_inside, ours))}
    edited = [name for name, new in files.digests.items() if found[name] not in (None, new, ours.get(name))]
    if edited and is_first_run:
        raise DflearnError(f"{files.folder / edited[0]} is in the way. Move it, or choose another folder.")
    kept = {name: _free_name(files, name) for name in edited}
    for name, aside in kept.items():
        files.add_copy(aside, name)
    files.publish(removing=[name for name in found if found[name] == ours.get(name)])
    return kept


def _free_name(files: Draft, name: str) -> str:
    path = PurePosixPath(name)
    names = (str(path.with_stem(f"{path.stem}-kept-{number}")) for number in count(1))
    return next(name for name in names if name not in files.digests and not os.path.lexists(files.folder / name))
