"""What every case may use, under Paddle and under Sotto: these names, and the operands below."""

import collections
import contextlib
import copy
import dataclasses
import enum
import functools
import inspect
import itertools
import json
import logging
import math
import operator
import os
import random
import re
import sys
import time
import types
import typing
import warnings
import weakref
from collections.abc import Iterator
from typing import Any

import numpy as np
import paddle
from paddle import nn
from paddle.jit.sot import psdb
from paddle.nn import functional as F

MODULES = [collections, contextlib, copy, functools, inspect, itertools, json, logging, math]
MODULES += [operator, os, random, re, sys, time, types, typing, warnings, weakref, np, psdb, F]


class Plain:
    scale = 2

    def __init__(self, value: Any = 1) -> None:
        self.value = value

    def method(self, value: Any = 1) -> Any:
        return value

    @property
    def double(self) -> Any:
        return self.value * 2

    @staticmethod
    def static(value: Any = 1) -> Any:
        return value

    @classmethod
    def shared(cls, value: Any = 1) -> Any:
        return value


class Empty:
    pass


class Rich:
    """Has the special methods. Those of the operators are added below."""

    def __len__(self) -> int:
        return 2

    def __bool__(self) -> bool:
        return True

    def __iter__(self) -> Iterator[int]:
        return iter([1, 2])

    def __setitem__(self, key: Any, value: Any) -> None:
        pass

    def __hash__(self) -> int:
        return 1

    def __enter__(self) -> None:
        pass

    def __exit__(self, *exception: Any) -> None:
        pass


_OPERATORS = "add sub mul truediv floordiv mod pow matmul lshift rshift and or xor".split()
_OTHERS = "eq ne lt le gt ge neg pos invert abs call getitem delitem contains".split()
for _name in [side + stem for stem in _OPERATORS for side in ("", "r", "i")] + _OTHERS:
    _scope: dict[str, Any] = {}
    exec(compile(f"def __{_name}__(self, other=None): return 0", "<case>", "exec"), _scope)
    setattr(Rich, f"__{_name}__", _scope[f"__{_name}__"])


class Yielding:
    def __iter__(self) -> Iterator[int]:
        yield 1
        yield 2


class Counting:
    def __init__(self) -> None:
        self.count = 0

    def __iter__(self) -> Iterator[int]:
        return self

    def __next__(self) -> int:
        self.count += 1
        if self.count > 2:
            raise StopIteration
        return self.count


class Indexed:
    def __getitem__(self, index: int) -> int:
        return (1, 2)[index]


@dataclasses.dataclass
class Record:
    value: Any = 1
    other: Any = 2


@dataclasses.dataclass
class Derived(Empty):
    value: Any = 1


class Colour(enum.Enum):
    RED = 1
    BLUE = 2


class Table(dict[str, Any]):
    pass


class Row(list[Any]):
    pass


class Failure(Exception):
    pass


class Net(nn.Layer):
    def __init__(self) -> None:
        super().__init__()
        self.value = 1
        self.linear = nn.Linear(4, 4)
        self.gain = self.create_parameter([4])
        self.register_buffer("total", paddle.ones([4]))

    def forward(self, x: Any) -> Any:
        return self.linear(x)


class Stateless(nn.Layer):
    def forward(self, x: Any) -> Any:
        return x


Pair = collections.namedtuple("Pair", "value other")


def same(value: Any = 1, *rest: Any, **options: Any) -> Any:
    return value


def produce() -> Iterator[int]:
    yield 1
    yield 2


def real(*shape: int) -> Any:
    """Distinct floats between 0 and 1."""
    size = math.prod(shape)
    return ((paddle.arange(size, dtype="float32") + 1) / (size + 1)).reshape(list(shape))


def to_static(function: Any) -> Any:
    return paddle.jit.to_static(function, backend=None, full_graph=False)


def hooked(layer: Any) -> Any:
    layer.register_forward_pre_hook(lambda layer, inputs: None)
    layer.register_forward_post_hook(lambda layer, inputs, output: output)
    return layer


# A case's function gets the operand of each parameter's name. They are made once for each case.
OPERANDS = {
    "x": "real(4, 4)",
    "y": "real(4, 4).T + paddle.eye(4)",
    "v": "real(4)",
    "t": "real(1).sum()",
    "x3": "real(2, 4, 4)",
    "x4": "real(2, 4, 4, 4)",
    "x5": "real(2, 4, 4, 4, 4)",
    "image": "real(2, 3, 32, 32)",
    "hollow": "paddle.ones([0, 4])",
    "k": "paddle.to_tensor(1)",
    "ids": "paddle.to_tensor([0, 1, 2, 3])",
    "grid": "paddle.arange(16).reshape([4, 4]) % 3 + 1",
    "mask": "real(4, 4) > 0.5",
    "i": "1",
    "r": "0.5",
    "flag": "True",
    "nil": "None",
    "s": "'a'",
    "raw": "b'a'",
    "ints": "[1, 0]",
    "xs": "[real(4, 4), real(4, 4)]",
    "two": "(1, 0)",
    "xt": "(real(4, 4), real(4, 4))",
    "d": "{'a': 1, 1: 2}",
    "xd": "{'a': real(4, 4), 1: real(4, 4)}",
    "group": "{1, 0}",
    "frozen": "frozenset({1, 0})",
    "span": "range(2)",
    "part": "slice(0, 1)",
    "dtype": "paddle.float32",
    "array": "np.ones([4, 4], 'float32')",
    "scalar": "np.float32(0.5)",
    "obj": "Plain()",
    "rich": "Rich()",
    "yielding": "Yielding()",
    "counting": "Counting()",
    "indexed": "Indexed()",
    "record": "Record()",
    "derived": "Derived()",
    "pair": "Pair(1, 0)",
    "xpair": "Pair(real(4, 4), real(4, 4))",
    "colour": "Colour.RED",
    "table": "Table(a=1)",
    "row": "Row([1, 0])",
    "ordered": "collections.OrderedDict({'a': 1, 1: 2})",
    "counts": "collections.defaultdict(int, {'a': 1, 1: 2})",
    "queue": "collections.deque([1, 0])",
    "space": "types.SimpleNamespace(value=1)",
    "error": "ValueError('a')",
    "stream": "iter([1, 0])",
    "running": "produce()",
    "net": "Net()",
    "linear": "nn.Linear(4, 4)",
    "chain": "nn.Sequential(nn.Linear(4, 4), nn.ReLU())",
    "layers": "nn.LayerList([nn.Linear(4, 4), Net()])",
    "named": "nn.LayerDict({'a': nn.Linear(4, 4)})",
    "weights": "nn.ParameterList([paddle.create_parameter([4], 'float32')])",
    "bound": "functools.partial(same, 1)",
}

# These are made for each call, and a case that has one is called this many times.
CHANGING = {"n": "2 + call", "growing": "real(2 + call, 4)"}
CALLS_TO_CHANGE = 3
