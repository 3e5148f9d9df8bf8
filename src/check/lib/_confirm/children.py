"""Notices the processes that the program starts, for the record has nothing of what they capture.

A forked copy still has the probe, and so can say whether it captured anything. Any other process
might have, unless it is one of the tools that scripts ask about their surroundings. One that
compiled code starts is known only at the end: by its page faults if it has been waited for, and
otherwise by its parent.
"""

from __future__ import annotations

import _posixsubprocess
import contextlib
import mmap
import os
import re
import resource
import select
import sys
from collections.abc import Callable
from typing import Any

from .record import Record

_TOOLS = """awk cat cp cut date df du echo fc-list free git grep gzip head hostname ldconfig ldd ln
ls lscpu mkdir mv nproc nvidia-smi pwd rm sed sort tail tar touch true uname unzip wc
which""".split()
_SHELLS = ("sh", "bash")


def _is_tool(words: list[str]) -> bool:
    name = os.path.basename(words[0]) if words else "true"
    if name in _SHELLS and words[1:2] == ["-c"] and len(words) > 2:
        commands = re.split(r"[;|(`\n]|(?<!>)&", words[2])
        return all(_is_tool(each.split()) for each in commands)
    return name in _TOOLS or "from multiprocessing.resource_tracker import" in words[-1]


def _faults() -> int:
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_minflt


def _present_children() -> set[int]:
    found = set()
    for name in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError), open(f"/proc/{name}/stat", "rb") as status:
            if status.read().rpartition(b")")[2].split()[1:2] == [b"%d" % os.getpid()]:
                found.add(int(name))
    return found


class Children:
    def __init__(self, record: Record) -> None:
        self._record, self._process = record, os.getpid()
        self._news = mmap.mmap(-1, 1)  # The forks share it.
        self._lifeline = os.pipe()  # Each of them holds it open.
        record.on_call = self._note_call
        self._known, self._known_faults = _present_children(), _faults()
        for name in ("system", "wait", "wait3", "wait4", "waitid", "waitpid"):
            self._count_faults(os, name)
        self._watch(os, "fork", list)
        self._watch(os, "system", lambda command: ["sh", "-c", command])
        for name in ("execv", "execve", "posix_spawn", "posix_spawnp"):
            self._watch(os, name, lambda path, argv, *rest, **more: [path, *argv[1:]])
        self._watch(_posixsubprocess, "fork_exec", lambda words, *rest: words)
        if hasattr(sys.modules.get("subprocess"), "_fork_exec"):
            self._watch(sys.modules["subprocess"], "_fork_exec", lambda words, *rest: words)
        if "subprocess" in sys.modules:  # It has kept the `waitpid` that it found.
            self._count_faults(sys.modules["subprocess"].Popen, "_internal_poll")

    def _count_faults(self, owner: Any, name: str) -> None:
        original = getattr(owner, name)

        def wait(*args: Any, **kwargs: Any) -> Any:
            before = _faults()
            try:
                return original(*args, **kwargs)
            finally:
                self._known_faults += _faults() - before

        setattr(owner, name, wait)

    def _watch(self, owner: Any, name: str, words_of: Callable[..., Any]) -> None:
        original = getattr(owner, name)

        def start(*args: Any, **kwargs: Any) -> Any:
            given = words_of(*args, **kwargs)
            words = [str(it) if isinstance(it, int) else os.fsdecode(it) for it in given]
            is_loading = self._record.judge and not self._record.version
            if not is_loading and not _is_tool(words):
                shown = words[-1] if words[:2] in (["sh", "-c"], ["/bin/sh", "-c"]) else words[0]
                self._doubt(f"`{shown}` runs in another process, and what it captures is not seen")
            child = original(*args, **kwargs)
            self._known.add(child)
            return child

        setattr(owner, name, start)

    def _note_call(self) -> None:
        if os.getpid() != self._process:
            self._news[0] = 1

    def _doubt(self, message: str) -> None:
        self._note_call()
        self._record.add_doubt(message, self._record.users_places(self._record.running_steps()))

    def finish(self) -> None:
        if os.getpid() != self._process:
            return
        os.close(self._lifeline[1])
        if not select.select(self._lifeline[:1], [], [], 0)[0]:
            self._doubt("a forked process outlives the program, and what it captures is not seen")
        elif self._news[0]:
            self._doubt("a forked process captures or starts something, which is not seen")
        elif _faults() > self._known_faults or _present_children() - self._known:
            self._doubt("compiled code starts a process, and what that captures is not seen")
