"""What the plug-ins of the project's own pytest would do there, and cannot do here."""

from __future__ import annotations

import os
import re
from functools import cache

import _outside
import _sotto

from ._outcomes import Failed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._config import Config
    from ._nodes import Item

_OWN = frozenset("filterwarnings parametrize skip skipif usefixtures xfail".split())
# Marks of plug-ins that only share out the work or measure it.
_IDLE = frozenset(["no_cover", "xdist_group"])

# Hooks that only declare something, or add to pytest's own report.
_IDLE_HOOKS = frozenset(
    f"pytest_{it}"
    for it in """addhooks assertrepr_compare report_collectionfinish report_header
    terminal_summary unconfigure""".split()
)
# The modules of plug-ins whose hooks and autouse fixtures leave a test alone unless a mark, a
# fixture, an option or a setting asks otherwise. Each of those is refused in its own place.
_PASSIVE = frozenset(
    """_hypothesis_pytestplugin anyio.pytest_plugin faker.contrib.pytest.plugin
    pytest_asyncio.plugin pytest_cov.plugin pytest_mock pytest_rerunfailures pytest_timeout
    typeguard._pytest_plugin xdist.looponfail xdist.plugin""".split()
)
# Settings that none of those declares, or that concern only `async` tests, which never run here.
_USUAL_SETTINGS = (
    r"addopts|filterwarnings|markers|minversion|norecursedirs|python_(files|classes|functions)"
    r"|pythonpath|testpaths|usefixtures|xfail_strict|(log|junit|strict|asyncio|anyio)(_\w+)?"
)


def _entry_points(folder: str) -> list[tuple[str, str]]:
    """Read here, since `importlib.metadata` takes longer to load than most tests to run."""
    found = []
    for name in os.listdir(folder) if os.path.isdir(folder) else ():
        path = f"{folder}/{name}/entry_points.txt"
        if name.endswith((".dist-info", ".egg-info", "EGG-INFO")) and os.path.isfile(path):
            with open(path, encoding="utf-8", errors="replace") as file:
                group = re.search(r"(?ms)^\s*\[pytest11\](.*?)(?=^\s*\[|\Z)", file.read())
            found += re.findall(
                r"(?m)^\s*([^#\s=][^=\n]*?)\s*=\s*(.*\S)", group[1] if group else ""
            )
    return found


@cache
def _installed() -> dict[str, str]:
    """The module of each plug-in, by the name that `-p` takes."""
    if os.environ.get("PYTEST_DISABLE_PLUGIN_AUTOLOAD") or not _outside.has_host():
        return {}
    folders = list(_outside.standard("sys").path)
    found = {name: value for it in reversed(folders) for name, value in _entry_points(it)}
    return found if found and _outside.find_spec("_pytest") is not None else {}


def _loaded(config: Config) -> tuple[tuple[str, str], ...]:
    blocked = _blocked(config)
    return tuple(
        (name, value)
        for name, value in sorted(_installed().items())
        if name not in blocked and name.removeprefix("pytest_") not in blocked
    )


def _blocked(config: Config) -> tuple[str, ...]:
    return tuple(re.findall(r"-p ?no:(\S+)", " ".join(config.getini("addopts"))))


def _ask_python(*arguments: str) -> str:
    """In a process that reads nothing of the project's."""
    command = [_outside.standard("sys").executable, *arguments]
    environment = {**os.environ, "PYTEST_ADDOPTS": ""}
    ran = _outside.load("subprocess").run(
        command, capture_output=True, text=True, cwd="/", env=environment
    )
    if ran.returncode:
        raise _sotto.unsupported("an installed pytest that fails to tell of its plug-ins")
    return str(ran.stdout)


@cache
def _registered_marks(blocked: tuple[str, ...]) -> list[str]:
    options = ["-c", "/dev/null", "--noconftest", "--color=no"]
    options += [f"-pno:{it}" for it in ("cacheprovider", *blocked)]
    return re.findall(
        r"(?m)^@pytest\.mark\.(\w+)", _ask_python("-m", "pytest", "--markers", *options)
    )


@cache
def _brought(plug_ins: tuple[tuple[str, str], ...]) -> list[list[str]]:
    listing = _ask_python("-c", _sotto.library_text("pytest/_survey.py"), *map("=".join, plug_ins))
    return [line.split("\t") for line in listing.splitlines() if line.count("\t") == 2]


def _refuse(name: str, reason: str) -> None:
    way_out = f"with `-p no:{name}` in addopts or PYTEST_ADDOPTS, tests run without it"
    raise _sotto.unsupported(f"the installed pytest plug-in `{name}` ({reason}; {way_out})")


def check_plug_ins(config: Config) -> None:
    """Refuses the first that could change which tests pytest finds, or how they end."""
    if os.environ.get("PYTEST_PLUGINS"):
        raise _sotto.unsupported("PYTEST_PLUGINS, in the environment,")
    modules = dict(_loaded(config))
    for name, module in modules.items():
        if module == "pytest_timeout" and os.environ.get("PYTEST_TIMEOUT"):
            _refuse(name, "PYTEST_TIMEOUT is set")
    settings = [it for it in config.setting_names() if not re.fullmatch(_USUAL_SETTINGS, it)]
    asked = tuple(it for it in modules.items() if settings or it[1] not in _PASSIVE)
    for name, kind, word in _brought(asked) if asked else ():
        is_passive = modules[name] in _PASSIVE
        if kind == "setting" and word in (settings if is_passive else config.setting_names()):
            _refuse(name, f"the project has its setting `{word}`")
        elif kind == "failure":
            _refuse(name, f"loading it raises {word}")
        elif kind == "fixture" and not is_passive:
            _refuse(name, f"it has the autouse fixture `{word}`")
        elif kind == "hook" and not is_passive and word not in _IDLE_HOOKS:
            _refuse(name, f"it has the hook `{word}`")


def check_hypothesis(item: Item) -> None:
    """Its plug-in fails a test of its own that takes a fixture, and a misuse of its decorators."""
    traces = [it for it in getattr(item.function, "__dict__", ()) if "hypothesis" in it]
    if traces and (item.arguments or "is_hypothesis_test" not in traces):
        for name, module in _loaded(item.config):
            if module == "_hypothesis_pytestplugin":
                _refuse(name, "it checks how this test uses Hypothesis")


def check_marks(item: Item) -> None:
    config = item.config
    for name in [it.name for it in item.marks if it.name not in _OWN | _IDLE]:
        if _loaded(config) and name in _registered_marks(_blocked(config)):
            raise _sotto.unsupported(f"the mark `{name}`, of an installed pytest plug-in,")
        is_strict = any(map(config.is_set, ("strict", "strict_markers"))) or any(
            it in ("--strict", "--strict-markers") for it in config.getini("addopts")
        )
        registered = [re.split(r"[:(]", it)[0].strip() for it in config.getini("markers")]
        if is_strict and name not in registered and _outside.has_host():
            raise Failed(f"the mark `{name}` is not among the `markers` of the settings")
