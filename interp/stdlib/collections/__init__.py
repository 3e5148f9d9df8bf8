"""Containers beyond the builtin ones."""

from __future__ import annotations

from . import abc as abc
from ._deque import deque
from ._dicts import Counter, OrderedDict, defaultdict
from ._namedtuple import namedtuple
from ._wrappers import ChainMap, UserDict, UserList

__all__ = [
    "ChainMap",
    "Counter",
    "OrderedDict",
    "UserDict",
    "UserList",
    "defaultdict",
    "deque",
    "namedtuple",
]

for _class in (ChainMap, Counter, OrderedDict, UserDict, UserList, defaultdict, deque):
    _class.__module__ = __name__
