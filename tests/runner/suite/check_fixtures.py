import logging
import os
import sys
import unittest
import warnings
from unittest import mock

import pytest
from journal import events

log = []


@pytest.fixture
def outer(inner, request):
    log.append("outer")
    request.addfinalizer(lambda: log.append("finalizer"))
    yield inner + 1
    log.append("outer ends")


@pytest.fixture(name="inner")
def make_inner():
    log.append("inner")
    yield 1
    log.append("inner ends")


@pytest.fixture(scope="module")
def shared():
    log.append("shared")
    return []


def test_order(outer, shared, once):
    assert (log, outer, once, events[-1]) == (["shared", "inner", "outer"], 2, 1, "always")
    shared.append(1)


def test_teardown_order(shared):
    assert log[3:] == ["outer ends", "finalizer", "inner ends"]
    assert shared == [1]


@pytest.fixture(scope="module", params=["a", pytest.param("b", id="bee")])
def letter(request):
    return request.param


@pytest.fixture(scope="module")
def doubled(letter):
    return letter * 2


@pytest.mark.parametrize("count", [1, 2])
def test_fixture_parameters(doubled, letter, count, generated):
    assert doubled == letter * 2


@pytest.fixture
def squared(request):
    return request.param**2


@pytest.mark.parametrize("squared, number", [(3, 9), (2, 5)], indirect=["squared"])
def test_indirect(squared, number):
    assert squared == number


@pytest.fixture
def broken():
    raise KeyError


@pytest.fixture
def broken_afterwards():
    yield
    raise KeyError


@pytest.fixture
def skipping():
    pytest.skip("no device")


@pytest.fixture(scope="module")
def too_wide(number):
    return number


@pytest.mark.parametrize("name", ["broken", "broken_afterwards", "skipping", "too_wide", "typo"])
def test_a_fixture_decides(request, name):
    request.getfixturevalue(name)


@pytest.mark.tag(5)
def test_the_request(request):
    assert request.node.name == "test_the_request"
    assert request.node.get_closest_marker("tag").args == (5,)


def test_monkeypatch(monkeypatch):
    monkeypatch.setenv("SOME_SETTING", "1")
    monkeypatch.setattr("journal.events", None)
    monkeypatch.chdir("/")
    assert (os.environ["SOME_SETTING"], sys.modules["journal"].events) == ("1", None)
    pytest.raises(AttributeError, monkeypatch.setattr, os, "__nothing__", 1)


def test_monkeypatch_is_undone():
    assert "SOME_SETTING" not in os.environ and os.getcwd() != "/"
    assert sys.modules["journal"].events is events


def test_what_is_said(capsys, caplog, recwarn):
    print("out")
    print("err", file=sys.stderr)
    assert capsys.readouterr() == ("out\n", "err\n")
    assert capsys.readouterr().out == ""
    with caplog.at_level(logging.INFO):
        logging.getLogger("net").info("step %d", 1)
    logging.getLogger("net").info("unheard")
    assert caplog.record_tuples == [("net", logging.INFO, "step 1")]
    warnings.warn("careful", stacklevel=1)
    assert str(recwarn.pop(UserWarning).message) == "careful"


@mock.patch("os.getcwd")
def test_a_patch_is_no_fixture(getcwd, number, default=2):
    assert (os.getcwd, number, default) == (getcwd, 1, 2)


class TestClass:
    @classmethod
    def setup_class(cls):
        cls.calls = []

    def setup_method(self, method):
        self.calls.append(method.__name__)

    @pytest.fixture(autouse=True)
    def prepared(self, number):
        self.number = number

    def test_first(self):
        self.left = True
        assert (self.number, self.calls) == (1, ["test_first"])

    def test_second(self):
        assert not hasattr(self, "left") and len(self.calls) == 2

    class TestInner:
        @staticmethod
        def test_static(number):
            assert number == 2


@pytest.fixture(scope="class")
def on_class(request):
    request.cls.given = 4


@pytest.mark.usefixtures("on_class")
class Case(unittest.TestCase):
    def test_takes_fixtures(self):
        self.assertEqual((self.given, events[-1]), (4, "always"))

    @pytest.mark.skipif(True, reason="marked")
    def test_takes_marks(self):
        self.fail()

    def test_takes_outcomes(self):
        pytest.skip("called")
