"""Makes a pipe whose reader has gone raise `BrokenPipeError` on Windows too, where it is only EINVAL."""

import errno
import io
import os
import stat
import sys
from contextlib import suppress
from typing import Any


class _Pipe(io.RawIOBase):
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    def fileno(self) -> int:
        return self._descriptor

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        try:
            return os.write(self._descriptor, data)
        except OSError as error:
            if error.errno != errno.EINVAL:
                raise
            raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from None


def name_closed_pipes() -> None:
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is not None and stream is getattr(sys, f"__{name}__"):
            with suppress(OSError):
                if stat.S_ISFIFO(os.fstat(stream.fileno()).st_mode):
                    setattr(sys, name, _in_place_of(stream))


def _in_place_of(stream: io.TextIOWrapper) -> io.TextIOWrapper:
    stream.flush()
    is_prompt = stream.line_buffering or stream.write_through
    buffer = io.BufferedWriter(_Pipe(stream.fileno()))
    return io.TextIOWrapper(buffer, stream.encoding, stream.errors, line_buffering=is_prompt)
