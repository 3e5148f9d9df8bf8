"""An installed package. The host runs it, since it imports what Sotto does not bring."""

import gc
import inspect
import logging
import platform
import random
import sys
import threading
import warnings

INTERPRETER = platform.python_implementation()
kept = []


def echo(value):
    return value


def keep(value):
    kept.append(value)


def run(text, **names):
    """Evaluates an expression here."""
    return eval(text, {**globals(), **names})


def do(text, **names):
    exec(text, {**globals(), **names})


def call(function, *args, **keywords):
    return function(*args, **keywords)


def call_on_a_thread(function):
    thread = threading.Thread(target=function)
    thread.start()
    thread.join()


def draw():
    return random.random()


def warn():
    warnings.warn("from the guest", UserWarning, stacklevel=1)


def log(name, level):
    logging.getLogger(name).log(level, "from the guest %d", level)


def callers():
    return [(each.function, each.lineno) for each in inspect.stack()[1:3]]


def mistyped_arguments():
    """As typeguard does it."""
    frame = sys._getframe(1)
    (function,) = filter(inspect.isfunction, gc.get_referrers(frame.f_code))
    hints = function.__annotations__
    return [name for name in hints if not isinstance(frame.f_locals[name], hints[name])]


def callers_global(name):
    return sys._getframe(1).f_globals[name]


class Refusal(ValueError):
    def __init__(self, reason, code):
        super().__init__(reason)
        self.code = code


def refuse():
    try:
        {}["key"]
    except KeyError as error:
        raise Refusal("not today", 7) from error


def rescue(function, kind):
    try:
        function()
    except kind as error:
        return error


class Shape:
    sides = 0

    def __init__(self, name):
        self.name = name

    def area(self):
        raise NotImplementedError

    def describe(self):
        return f"{self.name}: {self.sides} sides, area {self.area()}"

    @property
    def title(self):
        return self.name.title()

    @classmethod
    def named(cls, name):
        return cls(name)


class Settings:
    def __init__(self, **values):
        vars(self).update(values)
        self.reads = 0

    @property
    def counted(self):
        self.reads += 1
        return self.reads
