"""How the capture tests compare a scenario with itself, eager and captured."""

import functools
import itertools
import unittest

import _sotto
import sotto
from paddle.jit.sot import symbolic_translate
from paddle.jit.sot.opcode_translator.executor.executor_cache import OpcodeExecutorCache


def attempt(function, *args):
    """The result of a call, or what it raised."""
    try:
        return function(*args)
    except Exception as error:
        _sotto.expect(error)
        chain = error.__cause__, error.__context__
        return type(error).__name__, str(error), [repr(link) for link in chain]


class CaptureCase(unittest.TestCase):
    def setUp(self):
        OpcodeExecutorCache().clear()


def scenario(breaks=(), translations=None, fallbacks=(), stride=1):
    """Makes a test of a function that builds its own state, calls through `wrap` and reports.

    Its report must be the same when `wrap` captures as when it does nothing, with the expected
    events. It must stay the same with a break forced after each possible number of instructions,
    or after every `stride`th.
    """

    def decorate(play):
        @functools.wraps(play)
        def test(self):
            expected = play(lambda function: function)
            OpcodeExecutorCache().clear()
            with sotto.record() as events:
                actual = play(symbolic_translate)
            sotto.assert_same(actual, expected)
            self.assertGreater(events.translations, 0)
            self.assertEqual([row.code for row in events.breaks], list(breaks))
            self.assertEqual([row.code for row in events.fallbacks], list(fallbacks))
            if translations is not None:
                self.assertEqual(events.translations, translations, events.misses)

            for instruction in itertools.count(step=stride):
                with sotto.forced_break(instruction), sotto.record() as events:
                    actual = play(symbolic_translate)
                with self.subTest(forced_break=instruction):
                    sotto.assert_same(actual, expected)
                if not events.forced_breaks:
                    self.assertGreater(instruction, 1)
                    break

        return test

    return decorate
