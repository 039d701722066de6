"""Running an action in a child process that fails at one chosen change to the disk.

A step is a file opened for writing, a sync, a rename, a removal, a new folder or a truncation. A
fault at a file's sync first tears off the end of what was written, as a failed write would.
"""

import errno
import os
import stat
import sys
import traceback

from claimwiki.base.errors import ClaimwikiError

DONE, REFUSED, KILLED, UNTOUCHED, CRASHED = range(5)
MODES = ("kill", "io_error", "full_disk")
"""A full disk goes on failing whatever needs room. An I/O error strikes once."""

_EVENTS = {"os.rename", "os.remove", "os.rmdir", "os.mkdir", "os.truncate"}
_NEEDS_ROOM = {"open", "os.mkdir", "sync"}


class _Faults:
    def __init__(self, folder, step, mode):
        self.folder, self.left, self.mode = str(folder), step, mode

    def audit(self, event, arguments):
        writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if writes and isinstance(arguments[0], int):
            return  # It was counted when it was opened.
        if not (writes or event in _EVENTS):
            return
        path = str(arguments[0])
        if event == "os.mkdir" and os.path.isdir(path):  # noqa: PTH112
            return
        if path.startswith(self.folder) or not path.startswith("/"):
            self.step(event)

    def sync(self, descriptor):
        status = os.fstat(descriptor)
        if self.left == 0 and stat.S_ISREG(status.st_mode) and self.was_written(descriptor):
            self.left = None
            os.ftruncate(descriptor, max(0, status.st_size - 7))
            self.left = 0
        self.step("sync")

    def was_written(self, descriptor):
        return os.lseek(descriptor, 0, os.SEEK_CUR) > 0

    def step(self, event):
        if self.left is None:
            return
        self.left -= 1
        if self.left == -1 and self.mode == "kill":
            os._exit(KILLED)
        if self.left == -1 or (self.left < 0 and self.mode == "full_disk" and event in _NEEDS_ROOM):
            code = errno.ENOSPC if self.mode == "full_disk" else errno.EIO
            raise OSError(code, os.strerror(code))


def run(action, folder, step, mode):
    """Fail `action` at its `step`th change under `folder`. UNTOUCHED if it has no such step."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    status = CRASHED
    try:
        faults = _Faults(folder, step, mode)
        os.fsync = faults.sync
        sys.addaudithook(faults.audit)
        action()
        status = UNTOUCHED if faults.left >= 0 else DONE
    except (OSError, ClaimwikiError):
        status = REFUSED
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(status)
