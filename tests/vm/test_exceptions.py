"""Chaining, and exceptions in generators. These pass under CPython too."""

import sys
import unittest


class Chaining(unittest.TestCase):
    def raised_by(self, function):
        try:
            function()
        except BaseException as error:
            return error
        self.fail("nothing was raised")

    def test_context_cause_and_suppression(self):
        def fail(how):
            try:
                {}["missing"]
            except KeyError as first:
                if how == "native":
                    int("x")
                raise ValueError(how) from (first if how == "cause" else None)

        errors = [self.raised_by(lambda how=how: fail(how)) for how in ("native", "cause", "none")]
        self.assertEqual([type(error.__context__) for error in errors], [KeyError] * 3)
        self.assertEqual([error.__cause__ is None for error in errors], [True, False, True])
        self.assertEqual([error.__suppress_context__ for error in errors], [False, True, True])

    def test_a_generator_keeps_the_exception_that_it_is_handling(self):
        def handler():
            try:
                raise KeyError
            except KeyError:
                yield sys.exc_info()[0]
                yield sys.exc_info()[0]
            yield sys.exc_info()[0]

        generator = handler()
        seen = [next(generator), sys.exc_info()[0]]
        try:
            raise ValueError
        except ValueError:
            seen += generator
        self.assertEqual(seen, [KeyError, None, KeyError, ValueError])

    def test_throw_and_close_reach_the_innermost_delegate(self):
        log = []

        def inner():
            try:
                yield 1
            except KeyError:
                return "recovered"
            finally:
                log.append("inner")

        def outer():
            yield (yield from inner())
            yield from inner()

        generator = outer()
        self.assertEqual(
            [next(generator), generator.throw(KeyError), next(generator)], [1, "recovered", 1]
        )
        generator.close()
        self.assertEqual(log, ["inner", "inner"])

    def test_an_errno_chooses_the_kind_of_os_error(self):
        kinds = [type(OSError(*args)) for args in [(2, "gone"), (32, "pipe"), (2,), ("a", "b")]]
        self.assertEqual(kinds, [FileNotFoundError, BrokenPipeError, OSError, OSError])
        self.assertTrue(issubclass(BrokenPipeError, ConnectionError))

    def test_stop_iteration_cannot_leak_out_of_a_generator(self):
        error = self.raised_by(lambda: list(next(iter(())) for _ in "a"))
        self.assertEqual((type(error), type(error.__cause__)), (RuntimeError, StopIteration))


if __name__ == "__main__":
    unittest.main()
