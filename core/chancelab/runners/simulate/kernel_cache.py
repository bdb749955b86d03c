"""The disk cache of compiled kernels: one folder per digest, sealed with a checksum.

Numba trusts its cache files, and damaged machine code would crash the process or give wrong counts.
"""

import hashlib
import shutil
from contextlib import suppress
from pathlib import Path

from chancelab.disk.folders import cache_folder
from chancelab.disk.saving import save_bytes
from chancelab.errors import InputError

_KEPT = 300


class KernelFolder:
    def __init__(self, digest: str) -> None:
        self._folder = cache_folder() / "kernels" / digest
        self._file, self._seal = self._folder / "kernel.py", self._folder / "seal"

    def open(self, source: str) -> Path:
        """The file that Numba should cache beside, with anything unsound cleared away. Raises `OSError`."""
        if self._seal.is_file() and self._seal.read_bytes() == self._checksum():
            return self._file
        for stale in self._compiled():
            stale.unlink(missing_ok=True)
        self._folder.mkdir(parents=True, exist_ok=True)
        if not self._file.is_file() or self._file.read_bytes() != source.encode():
            try:
                save_bytes(self._file, source.encode())
            except InputError as error:
                raise OSError(str(error)) from error
        self._prune()
        return self._file

    def seal(self) -> None:
        with suppress(OSError, InputError):
            checksum = self._checksum()
            if not self._seal.is_file() or self._seal.read_bytes() != checksum:
                save_bytes(self._seal, checksum)

    def _compiled(self) -> list[Path]:
        return sorted(self._folder.glob("__pycache__/*.nb[ic]"))

    def _checksum(self) -> bytes:
        files = [self._file, *self._compiled()] if self._file.is_file() else []
        return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest().encode()

    def _prune(self) -> None:
        """Every edit of a puzzle file leaves a kernel behind, so only the newest are kept."""
        with suppress(OSError):
            folders = sorted(self._folder.parent.iterdir(), key=lambda folder: -folder.stat().st_mtime)
            for folder in folders[_KEPT:]:
                shutil.rmtree(folder, ignore_errors=True)
