"""Whether Paddle captures a program whole, and in how many translations."""

import os
import sys

import _constructs
import pytest
import sotto
from paddle.jit.sot.opcode_translator.executor.executor_cache import OpcodeExecutorCache

FOLDER = os.path.join(os.path.dirname(os.path.abspath(__file__)), "../../oracle/verdicts")
sys.path.append(FOLDER)

import cases  # noqa: E402


@pytest.mark.parametrize("case", cases.read(os.path.join(FOLDER, "programs.txt")))
def test_the_prediction_is_what_paddle_did(case):
    OpcodeExecutorCache().clear()
    _constructs.take()
    before = _constructs.translations()
    with sotto.record() as events:
        expected = cases.run(case, captures=True)["expected"]
    reasons = {each: _constructs.reason_against(each) for each in _constructs.take()}
    if expected is None:
        assert any(reasons.values())
    else:
        assert {each for each in reasons if reasons[each] != ""} == set()
        assert not events.breaks
        assert _constructs.translations() - before == expected
