"""A project's settings for pytest, and the options that its `conftest.py` files declare."""

from __future__ import annotations

import os
import re

import _sotto

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# In the order in which pytest tries them.
_FILES = (
    ("pytest.toml", "pytest"),
    ("pytest.ini", "pytest"),
    (".pytest.ini", "pytest"),
    ("pyproject.toml", "tool.pytest.ini_options"),
    ("pyproject.toml", "tool.pytest"),
    ("tox.ini", "pytest"),
    ("setup.cfg", "tool:pytest"),
)
_DEFAULTS = {"python_classes": ["Test"], "python_functions": ["test"]}
_LISTS_OF_LINES = ("filterwarnings", "markers")
_TOML_PIECE = r"""(?s)#[^\n]*|\"\"\"(.*?)\"\"\"|"((?:\\.|[^"\\])*)"|'([^']*)'|([\w.]+)"""

# Options of `addopts` that change neither which tests run nor how they end, and those of them
# whose value may be the next word.
_HARMLESS = (
    r"-[vqsl]+|-r\w+|-n\w*|--(verbose|quiet|showlocals|strict|strict-markers|strict-config|no-cov"
    r"|no-header|disable-warnings|capture|tb|color|durations[-a-z]*|cov[-a-z]*|junit-?xml|dist"
    r"|log-[-a-z]+)(=.*)?|-p ?no:[-.\w]+"
)
_WITH_VALUE = (
    r"(?<!\S)(-r|-n|--(?:tb|color|durations|cov[-a-z]*|junit-?xml|dist|capture)) +[^-\s]\S*"
)
_MARKS = r"""(?<!\S)-m *('[^']*'|"[^"]*"|[\w() ]+)"""
_NOT_GIVEN: Any = object()


def fits(name: str, pattern: str) -> bool:
    """As `fnmatch`, which needs a Python."""
    pieces = re.findall(r"\[[^\]]+\]|.", pattern)
    wild = {"*": ".*", "?": "."}
    parts = [
        it.replace("[!", "[^") if len(it) > 1 else wild.get(it) or re.escape(it) for it in pieces
    ]
    return bool(re.fullmatch("".join(parts), name))


def _toml_lines(value: str) -> list[str]:
    found = [it for it in re.finditer(_TOML_PIECE, value) if not it[0].startswith("#")]
    texts = [
        re.sub(r"\\(.)", r"\1", it[2]) if it[2] is not None else it[1] or it[3] or it[4] or ""
        for it in found
    ]
    return [line for text in texts for line in text.splitlines()]


def _read_section(path: str, heading: str) -> dict[str, list[str]] | None:
    """The lines of each setting's value."""
    if not os.path.isfile(path):
        return None
    with open(path, encoding="utf-8", errors="replace") as file:
        found = re.search(rf"(?ms)^\[{re.escape(heading)}\][^\n]*\n?(.*?)(?=^\[|\Z)", file.read())
    if not found:
        return {} if "pytest." in os.path.basename(path) else None
    settings = {}
    is_toml = path.endswith(".toml")
    _, *pieces = re.split(
        r"(?m)^[ \t]*([-\w]+)[ \t]*=" if is_toml else r"(?m)^([-\w]+)[ \t]*[=:]", found[1]
    )
    for name, value in zip(pieces[::2], pieces[1::2], strict=True):
        lines = [line.strip() for line in (_toml_lines(value) if is_toml else value.splitlines())]
        settings[name] = [line for line in lines if line and line[0] not in "#;"]
    return settings


class Config:
    def __init__(self, folder: str | None, path: str, settings: dict[str, list[str]]) -> None:
        self.folder, self._path, self._settings = folder, path, settings
        if given := os.environ.get("PYTEST_ADDOPTS"):
            self.addinivalue_line("addopts", given)
        self.option: Any = _Options()

    def check(self) -> None:
        """Refuses what would change the outcome under pytest, and not here."""
        given = " ".join(self.getini("addopts"))
        if "--cov" in given and "--no-cov" not in given and self._has_least_coverage(given):
            raise _sotto.unsupported(f"a least coverage, with --cov in {self._source_of('--cov')},")
        text = re.sub(f"{_MARKS}|{_WITH_VALUE}", "", given)
        for word in re.sub(r"-p +", "-p", text).split():
            if not re.fullmatch(_HARMLESS, word):
                raise _sotto.unsupported(f"{word}, in {self._source_of(word)},")

    def _has_least_coverage(self, given: str) -> bool:
        named = re.findall(r"--cov-config[= ]+(\S+)", given)
        sections = [
            _read_section(os.path.join(self.folder or "", file), heading) or {}
            for file in named or (".coveragerc", "setup.cfg", "tox.ini", "pyproject.toml")
            for heading in ("report", "coverage:report", "tool.coverage.report")
        ]
        return "--cov-fail-under" in given or any("fail_under" in each for each in sections)

    def _source_of(self, word: str) -> str:
        is_given = word.removeprefix("-p") in os.environ.get("PYTEST_ADDOPTS", "")
        return "PYTEST_ADDOPTS" if is_given else f"the addopts of {self._path}"

    def setting_names(self) -> list[str]:
        return list(self._settings)

    def mark_expression(self) -> str:
        return ["", *re.findall(_MARKS, " ".join(self.getini("addopts")))][-1].strip("'\" ")

    def is_set(self, name: str) -> bool:
        return self.getini(name)[:1] in (["true"], ["True"], ["1"], ["yes"], ["on"])

    def getini(self, name: str) -> list[str]:
        lines = self._settings.get(name, _DEFAULTS.get(name, []))
        return lines if name in _LISTS_OF_LINES else " ".join(lines).split()

    def addinivalue_line(self, name: str, line: str) -> None:
        self._settings[name] = [*self.getini(name), line]

    def getoption(self, name: str, default: Any = _NOT_GIVEN, skip: bool = False) -> Any:
        value = vars(self.option).get(self.option._names.get(name, name), default)
        if skip and (value is None or value is _NOT_GIVEN):
            __import__("pytest").skip(f"no {name!r} option found")
        if value is _NOT_GIVEN:
            raise _sotto.unsupported(f"pytest's own option {name}")
        return value

    @property
    def rootpath(self) -> Any:
        return __import__("pathlib").Path(self.folder or os.getcwd())

    def __getattr__(self, name: str) -> Any:
        if name in ("rootdir", "inipath", "pluginmanager", "stash", "cache", "hook", "args"):
            raise _sotto.unsupported(f"pytest.Config.{name}")
        raise AttributeError(name)


class _Options:
    def __init__(self) -> None:
        self._names: dict[str, str] = {}


class Parser:
    """`sotto test` takes none of a project's own options, so each has its default."""

    def __init__(self, config: Config) -> None:
        self._options = config.option

    def getgroup(self, *args: Any, **kwargs: Any) -> Parser:
        return self

    def addoption(self, *names: str, **traits: Any) -> None:
        long = next((name for name in names if name.startswith("--")), names[0])
        place = traits.get("dest") or long.lstrip("-").replace("-", "_")
        usual = {"store_true": False, "store_false": True}.get(traits.get("action", ""))
        value = traits.get("default", usual)
        setattr(
            self._options, place, traits.get("type", str)(value) if type(value) is str else value
        )
        self._options._names.update(dict.fromkeys(names, place))

    def addini(self, name: str, *args: Any, **kwargs: Any) -> None:
        raise _sotto.unsupported("pytest.Parser.addini")


_configs: dict[str, Config] = {}


def config_for(folder: str) -> Config:
    """From the nearest folder at or above this absolute one that has any settings."""
    if folder not in _configs:
        for name, heading in _FILES:
            path = os.path.join(folder, name)
            if (settings := _read_section(path, heading)) is not None:
                _configs[folder] = Config(folder, path, settings)
                break
        else:
            parent = os.path.dirname(folder)
            _configs[folder] = Config(None, "", {}) if parent == folder else config_for(parent)
    return _configs[folder]
