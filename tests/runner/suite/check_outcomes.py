import math
import warnings

import numpy as np
import pytest
from pytest import approx, mark, param


@mark.parametrize("y", [None, 1.5, "é\n", b"x", int, [1], [1], True, 1, 1])
def test_ids(y):
    assert y is not None


@mark.parametrize("a", [0, 1], ids=["zero", None])
@mark.parametrize(("b", "c"), [(1, 2), param(3, 3, marks=mark.xfail)], ids=lambda it: f"n{it}")
def test_product(a, b, c):
    assert b != c


@mark.parametrize("nothing", [])
def test_no_parameters(nothing):
    raise AssertionError


@mark.parametrize(
    "how",
    [
        param(1, marks=mark.skip),
        param(2, marks=mark.skipif("sys.maxsize > 1")),
        param(3, marks=mark.skipif(False, reason="")),
        param(4, marks=mark.xfail(raises=KeyError)),
        param(5, marks=mark.xfail(raises=ValueError)),
        param(6, marks=mark.xfail(False, reason="")),
        param(7, marks=mark.xfail(run=False)),
        param(8, marks=mark.slow),
    ],
)
def test_marks_on_a_failure(how):
    raise KeyError


@mark.parametrize("how", [param(1, marks=mark.xfail), param(2, marks=mark.xfail(strict=True))])
def test_marks_on_a_pass(how):
    return None


@mark.parametrize("end", ["skip", "fail", "xfail"])
def test_an_outcome_is_no_exception(end):
    try:
        getattr(pytest, end)("why")
    except Exception:
        return


@mark.parametrize("text, pattern", [("x", "invalid"), ("x", "^x"), ("1", None), (None, None)])
def test_raises(text, pattern):
    with pytest.raises(ValueError, match=pattern) as caught:
        int(text)
    assert caught.type is ValueError


@mark.parametrize("category", [UserWarning, FutureWarning])
def test_warns(category):
    with pytest.warns(UserWarning, match="old"):
        warnings.warn("too old", category, stacklevel=1)


@mark.parametrize("how", [1, param(2, marks=mark.filterwarnings("ignore"))])
def test_a_filter_makes_an_error(how):
    warnings.warn("forbidden", stacklevel=1)


@mark.parametrize(
    "actual, expected",
    [
        (0.1 + 0.2, approx(0.3)),
        (1.00001, approx(1)),
        (1e-13, approx(0)),
        (1e6 + 0.5, approx(1e6, abs=0.1)),
        (1e6 + 0.5, approx(1e6, rel=1e-6, abs=0.1)),
        (math.nan, approx(math.nan)),
        (math.nan, approx(math.nan, nan_ok=True)),
        (1e308, approx(math.inf)),
        (1, approx(True)),
        ((1.0000001, None), approx([1, None])),
        ([1], approx([1, 1])),
        ({"a": 1.0000001}, approx({"a": 1})),
        ({"b": 1}, approx({"a": 1})),
        (np.array([[1.0000001, 2]]), approx(np.array([[1, 2]]))),
        (np.array([1.0, 2.1]), approx(np.array([1, 2]))),
        (np.array([1.0, 2]), approx(np.array([[1, 2]]))),
        (np.array([1.0000001, 1]), approx(1)),
        (np.array([1.0000001, 2]), approx([1, 2])),
        ([1.0000001, 2], approx(np.array([1, 2]))),
        (np.float32(0.1), approx(0.1)),
        (0.1, approx(np.float32(0.1))),
        ("1", approx(1)),
    ],
    ids=range(22),
)
def test_approx(actual, expected):
    assert (actual != expected) is not (actual == expected)
    assert actual == expected


@mark.parametrize("a, b, c", [(1, 2, 3), (2, 1, 3), (1, 3, 2), (0, 0, 0)])
class TestConditions:
    def test_chain(self, a, b, c):
        assert a < b < c

    def test_negated_chain(self, a, b, c):
        assert not a < b < c

    def test_logic(self, a, b, c):
        assert (a == 1 and not max(b, c, key=abs) == b) or not (a or b)


def test_each_part_is_evaluated_once():
    items = iter([1, 2])
    assert next(items) == 1 or next(items)
    assert list(items) == [2]
