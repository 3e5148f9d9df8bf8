"""What the bridge needs of its interpreter, as CPython does it."""

from __future__ import annotations

import _signal
import _socket
import marshal
import mmap
import os
import sys
import warnings
from _thread import get_ident
from operator import is_
from types import TracebackType

from _bridge import link

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType, ModuleType
    from typing import Any

CHANNEL, MEMORY = map(int, sys.argv[1:3])
_MARSHAL_VERSION = 2
_MARK_FORK = -2

references = sys.getrefcount

_channel = _socket.socket(fileno=CHANNEL)
_control = mmap.mmap(MEMORY, mmap.PAGESIZE)  # Its first byte is set for a Ctrl-C that is due here.
_home = os.getpid(), get_ident()
_is_performing = False
_refusal: tuple[str, ...] = ()
_environ: tuple[Any, dict[str, str]] = None, {}
_is_copy = False
_copies: list[int] = []
_frames: dict[tuple[str, int, str], FrameType] = {}
_streams = sys.stdout, sys.stderr
_main = sys.modules["__main__"]  # It goes on running when Sotto's has taken its name.


def _read(size: int) -> bytearray:
    data = bytearray(size)
    unfilled = memoryview(data)
    while unfilled and (count := _channel.recv_into(unfilled)):
        unfilled = unfilled[count:]
    return data


def _take_descriptor(number: int, attached: Any) -> None:
    """Sotto has shared a file under this number, or has closed that of its negation."""
    if number < 0:
        os.close(-number)
        return
    received = int.from_bytes(attached[0][2], sys.byteorder)
    if os.path.exists(f"/proc/self/fd/{number}"):
        raise SystemExit(f"sotto: the host has too many open files to share descriptor {number}")
    os.dup2(received, number, inheritable=False)
    os.close(received)


def _fork(channel: int, memory: int) -> None:
    """Makes a host for the worker that Sotto is about to fork, and tells Sotto its process."""
    global _home, _is_copy, _control
    _copies[:] = [pid for pid in _copies if not _has_ended(pid)]
    home, _home = _home, (0, 0)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of threads
            pid = os.fork()
    except OSError:
        pid = -1
    if pid:
        _home = home
        _copies.extend([pid] if pid > 0 else [])
        os.write(channel, pid.to_bytes(8, sys.byteorder, signed=True))
        return
    _home, _is_copy, _copies[:] = (os.getpid(), get_ident()), True, []
    os.dup2(channel, CHANNEL, inheritable=False)
    os.dup2(memory, MEMORY, inheritable=False)
    _control = mmap.mmap(MEMORY, mmap.PAGESIZE)
    if "_bridge.in_host.arrays" in sys.modules:
        arrays().map_again()


def _has_ended(pid: int) -> bool:
    try:
        return os.waitpid(pid, os.WNOHANG)[0] == pid
    except ChildProcessError:
        return True


def _read_number() -> int:
    return int.from_bytes(_read(8), "little", signed=True)


def receive() -> Any:
    """Sotto closes the channel when its program has ended."""
    while True:
        head, attached, _, _ = _channel.recvmsg(8, _socket.CMSG_SPACE(4), _socket.MSG_WAITALL)
        size = int.from_bytes(head, "little", signed=True)
        if size == 0 and _is_copy:
            os._exit(0)  # Exit functions are the original's to run.
        if size >= 0:
            return marshal.loads(_read(size)) if size else ("end",)
        if size == _MARK_FORK:
            _fork(_read_number(), _read_number())
        else:
            _take_descriptor(_read_number(), attached)


def exchange(message: tuple[Any, ...]) -> Any:
    for stream in (*_streams, sys.__stdout__):
        try:
            stream.flush()  # type: ignore[union-attr]
        except (AttributeError, OSError, ValueError):
            pass  # It is absent or closed, and whoever wrote to it has been told.
    data = marshal.dumps(message, _MARSHAL_VERSION)
    try:
        _channel.sendall(len(data).to_bytes(8, "little") + data)
        return receive()
    except BaseException:
        if _is_copy:
            os._exit(1)
        raise


def _on_interrupt(*unused: object) -> None:
    """The terminal signals both processes, but Sotto decides which one it is meant for."""
    if _is_performing and _control[0]:
        _control[0] = 0
        raise KeyboardInterrupt


def listen_for_interrupts() -> None:
    _signal.signal(_signal.SIGINT, _on_interrupt)
    _signal.pthread_sigmask(_signal.SIG_UNBLOCK, [_signal.SIGINT])


def hand_over_warnings() -> None:
    show, deprecations = warnings.showwarning, (DeprecationWarning, PendingDeprecationWarning)

    def hand_over(message: Any, category: Any, file: str, line: int, *rest: Any) -> None:
        if issubclass(category, deprecations) and not (can_ask() and _is_performing):
            return None
        if not can_ask():
            return show(message, category, file, line, *rest)
        frame: Any = sys._getframe()
        while frame is not None and frame.f_code.co_filename != file:
            frame = frame.f_back
        module = file if frame is None else frame.f_globals.get("__name__")
        ask("warn", "warn", message, category, file, line, module)

    warnings.showwarning = hand_over  # type: ignore[assignment]
    warnings.defaultaction = "always"  # type: ignore[attr-defined]


def perform(service: Callable[..., Any], args: tuple[Any, ...]) -> Any:
    global _is_performing
    try:
        _is_performing = True
        _on_interrupt()
        return service(*args)
    finally:
        _is_performing = False


def lacking(error: BaseException) -> BaseException:
    """Marks an exception as being for want of something in Sotto."""
    error.lacks = True  # type: ignore[attr-defined]
    return error


def can_ask() -> bool:
    return (os.getpid(), get_ident()) == _home


def hang_up() -> None:
    global _home
    _home = 0, 0
    sys.stdin, sys.stdout, sys.stderr = sys.__stdin__, sys.__stdout__, sys.__stderr__
    sys.modules["__main__"] = _main


def ask(title: str, service: str, *args: Any) -> Any:
    global _is_performing, _refusal
    if not can_ask():
        _refusal = ("using the program's own objects from another thread or process",)
        raise lacking(NotImplementedError(f"{_refusal[0]} is not supported"))
    was_performing, _is_performing = _is_performing, False
    try:
        return link.converse(service, args)
    finally:
        _is_performing = was_performing


read = ask


def callers() -> None:
    pass


def note_callers(frames: bytes) -> None:
    stand_ins.current = frames


def is_tracing() -> bool:
    return False


def title(proxy: Any, name: str, *args: Any) -> str:
    return name


def _ignore(*args: Any) -> None:
    pass


entitle = mark_mirror = proxy_died = _ignore


def proxy_layout(bases: tuple[type, ...]) -> dict[str, Any]:
    """With no dict, a proxy refuses a write that goes around its hooks."""
    own = type.__getattribute__
    has_room = not any(
        own(base, "__weakrefoffset__") or own(base, "__itemsize__") for base in bases
    )
    return {"__slots__": ("__weakref__",) if has_room else ()}


def same_items(these: tuple[Any, ...], those: tuple[Any, ...]) -> bool:
    return len(these) == len(those) and all(map(is_, these, those))


class_of = type


def counterpart(module: str, name: str) -> None:
    """An instance of Sotto's that the host has a class for crosses as one of those."""


def arrays() -> ModuleType:
    from _bridge.in_host import arrays

    return arrays


def frames_of(error: BaseException) -> tuple[tuple[str, int, str], ...]:
    frames, entry = [], error.__traceback__
    while entry is not None:
        code = entry.tb_frame.f_code
        is_programs = type(entry.tb_frame.f_globals) is stand_ins.Variables
        if not (is_programs or code.co_filename.startswith(("<sotto>/", "<frozen importlib"))):
            frames.append((code.co_filename, entry.tb_lineno or 0, code.co_name))
        entry = entry.tb_next
    return tuple(frames)


def add_frame(error: BaseException, file: str, line: int, name: str) -> None:
    if (file, line, name) not in _frames:
        code = compile("frame()", file, "eval").replace(co_name=name)
        _frames[file, line, name] = eval(code, {"frame": sys._getframe})
    error.__traceback__ = TracebackType(error.__traceback__, _frames[file, line, name], -1, line)


def describe_exception(error: Any, native: Any) -> tuple[Any, ...]:
    attributes = dict(vars(error)) if type(error) is native else {}
    if isinstance(error, ImportError) and type(error) is native:
        attributes.update(name=error.name, path=error.path)
    if isinstance(error, UnicodeError) and type(error) is native and len(error.args) > 3:
        parts = "encoding", "object", "start", "end", "reason"
        attributes.update({part: getattr(error, part) for part in parts})
        return (str(error),), tuple(attributes.items())
    is_about_a_file = isinstance(error, OSError) and error.filename is not None
    args = (error.errno, error.strerror, error.filename) if is_about_a_file else error.args
    return args, tuple(attributes.items())


def make_exception(cls: type, native: Any, args: Any, attributes: Any) -> BaseException:
    error = native.__new__(cls, *args)
    try:
        native.__init__(error, *args)
    except TypeError:
        pass  # Sotto's Unicode errors have only a message.
    for name, value in attributes:
        setattr(error, name, value)
    return error


def settings() -> dict[str, Any]:
    global _environ
    variables = os.environ._data  # type: ignore[attr-defined]
    if variables != _environ[0]:
        _environ = variables.copy(), dict(os.environ)
    streams = {"stdin": sys.stdin, "stdout": sys.stdout, "stderr": sys.stderr}
    folder = os.getcwd() if _is_copy else None
    return {
        "environ": _environ[1],
        "argv": sys.argv,
        "refusal": _refusal,
        "folder": folder,
        **streams,
    }


def adopt(changed: dict[str, Any]) -> None:
    for name in ("argv", "stdin", "stdout", "stderr"):
        if name in changed:
            setattr(sys, name, changed[name])
    if "environ" in changed:
        variables = dict(changed["environ"])
        for name in os.environ.keys() - variables.keys():
            del os.environ[name]
        os.environ.update({key: it for key, it in variables.items() if os.environ.get(key) != it})
    if changed.get("folder"):
        os.chdir(changed["folder"])
    if changed.get("main") is not None:
        sys.modules["__main__"] = changed["main"]


from _bridge.in_host import callers as stand_ins  # noqa: E402

call = stand_ins.call
