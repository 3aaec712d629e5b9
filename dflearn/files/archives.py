"""Reads archives that others made, with a bound on what they unpack to, and writes reproducible zips."""

import bz2
import gzip
import lzma
import tarfile
import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from dflearn.errors import DflearnError

DAMAGE = (BadZipFile, tarfile.TarError, lzma.LZMAError, zlib.error, EOFError, RuntimeError, ValueError, OSError)
"""What reading a damaged archive can raise."""

UNIX = 3
_ENCRYPTED = 0x1
_FILE_MODE, _PROGRAM_MODE = 0o100644, 0o100755
_EPOCH = (1980, 1, 1, 0, 0, 0)


def open_zip(path: Path, limit: int) -> ZipFile:
    """Opens a zip of at most `limit` bytes. Ask `refusal` before reading a member, and bound that read."""
    if (size := path.stat().st_size) > limit:
        raise DflearnError(f"{path} has {size:,} bytes, and the limit is {limit:,}. Unpack it first.")
    return ZipFile(path)


def refusal(member: ZipInfo) -> str:
    """Why a member cannot be read safely, or nothing."""
    if member.flag_bits & _ENCRYPTED:
        return "It is encrypted."
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        # Python puts no bound on what one read of the other methods gives.
        return "It is packed by a method other than deflate. Unpack the archive first."
    return ""


def unpacked(content: bytes, limit: int) -> Iterator[bytes]:
    """The start of each file in a zip, a tar or a compressed file, as far as it can be read. Anything else has none.

    It is for a search of the user's own files, so it refuses no method of packing.
    """
    with suppress(*DAMAGE), ZipFile(BytesIO(content)) as archive:
        for info in archive.infolist():
            with suppress(*DAMAGE), archive.open(info) as file:
                yield file.read(limit)
    for opened in (gzip.open, bz2.open, lzma.open):
        with suppress(*DAMAGE), opened(BytesIO(content)) as packed:
            yield packed.read(limit)
    with suppress(*DAMAGE), tarfile.open(fileobj=BytesIO(content)) as tar:
        for member in tar:
            if member.isfile() and (extracted := tar.extractfile(member)):
                yield extracted.read(limit)


def zipped(
    files: Mapping[str, bytes], programs: Collection[str] = (), time: tuple[int, int, int, int, int, int] = _EPOCH
) -> bytes:
    """A zip that depends only on the arguments. The files named in `programs` are executable."""
    with ZipFile(content := BytesIO(), "w") as archive:
        for name, data in files.items():
            member = ZipInfo(name, time)
            member.create_system, member.external_attr = UNIX, (_PROGRAM_MODE if name in programs else _FILE_MODE) << 16
            archive.writestr(member, data, ZIP_DEFLATED)
    return content.getvalue()
