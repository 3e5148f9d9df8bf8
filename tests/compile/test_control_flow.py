"""Loops, `try` and `with`, above all the ways of leaving them."""

import sys
import unittest


class Manager:
    def __init__(self, log, name, suppresses=False):
        self.log, self.name, self.suppresses = log, name, suppresses

    def __enter__(self):
        self.log.append(f"enter {self.name}")
        return self.name

    def __exit__(self, kind, error, traceback):
        self.log.append(f"exit {self.name} {kind and kind.__name__}")
        return self.suppresses


class LoopTest(unittest.TestCase):
    def test_else_runs_unless_the_loop_breaks(self):
        def search(items):
            for item in items:
                if item < 0:
                    continue
                if item % 2:
                    break
            else:
                return None
            return item

        self.assertEqual([search([-1, 2, 3, 5]), search([2]), search([])], [3, None, None])

    def test_break_in_an_else_leaves_the_outer_loop(self):
        log = []
        for i in range(3):
            while i > 1:
                break
            else:
                log.append(i)
                if i == 1:
                    break
        self.assertEqual(log, [0, 1])


class TryTest(unittest.TestCase):
    def test_finally_runs_on_every_way_out(self):
        log = []

        def run():
            for way in ["fall", "continue", "raise", "return"]:
                try:
                    try:
                        if way == "continue":
                            continue
                        if way == "raise":
                            raise KeyError
                        if way == "return":
                            return len(log)
                    finally:
                        log.append(way)
                except KeyError:
                    log.append("caught")
                else:
                    log.append("else")

        self.assertEqual(run(), 5)
        self.assertEqual(log, ["fall", "else", "continue", "raise", "caught", "return"])

    def test_leaving_a_finally_drops_what_was_pending(self):
        def run(action):
            for _ in range(2):
                try:
                    return action()
                finally:
                    break  # noqa: B012
            return "dropped", sys.exc_info()[0]

        self.assertEqual(run(lambda: 1), ("dropped", None))
        self.assertEqual(run(lambda: 1 / 0), ("dropped", None))

    def test_a_handler_does_not_cover_the_else(self):
        with self.assertRaises(KeyError):
            try:
                pass
            except KeyError:
                self.fail()
            else:
                raise KeyError

    def test_the_outer_exception_is_restored(self):
        def leave_by_return():
            try:
                raise IndexError
            except IndexError as error:
                return error

        try:
            raise KeyError
        except KeyError:
            self.assertIsInstance(leave_by_return().__context__, KeyError)
            self.assertIs(sys.exc_info()[0], KeyError)
        self.assertIsNone(sys.exc_info()[0])

    def test_the_exception_name_is_unbound_even_if_the_handler_raises(self):
        try:
            try:
                raise KeyError
            except KeyError as error:
                raise IndexError from error
        except IndexError:
            self.assertNotIn("error", locals())

    def test_closing_a_generator_runs_its_finally(self):
        log = []

        def inner():
            try:
                log.append((yield 1))
                yield 2
            finally:
                log.append("closed")

        def outer():
            yield from inner()

        generator = outer()
        self.assertEqual([next(generator), generator.send("sent")], [1, 2])
        generator.close()
        self.assertEqual(log, ["sent", "closed"])


class WithTest(unittest.TestCase):
    def test_return_exits_the_managers_from_the_inside_out(self):
        log = []

        def run():
            with Manager(log, "a") as a, Manager(log, "b") as b:
                for _ in range(2):
                    return a + b

        self.assertEqual(run(), "ab")
        self.assertEqual(log, ["enter a", "enter b", "exit b None", "exit a None"])

    def test_a_manager_can_suppress_a_failure_to_bind_its_target(self):
        log = []
        with Manager(log, "a"), Manager(log, "b", suppresses=True) as (_, _):
            self.fail()
        self.assertEqual(log[2:], ["exit b ValueError", "exit a None"])


class EvaluationOrderTest(unittest.TestCase):
    def setUp(self):
        self.log = []

    def note(self, value):
        self.log.append(value)
        return value

    def test_chained_comparisons_stop_early(self):
        note = self.note
        self.assertIs(note(1) < note(2) < note(0) < note(9), False)
        self.assertEqual("in" if not 0 <= note(5) < 3 else "out", "in")
        self.assertEqual(self.log, [1, 2, 0, 5])

    def test_a_condition_is_tested_once(self):
        class Falsy:
            def __bool__(_):
                return self.note(False)

        self.assertEqual(Falsy() and 1 or 2, 2)
        self.assertEqual(self.log, [False])

    def test_augmented_assignment_evaluates_its_target_once(self):
        table = {"key": 1}
        table[self.note("key")] += self.note(2)
        self.assertEqual((table, self.log), ({"key": 3}, ["key", 2]))

    def test_targets_are_assigned_from_the_left(self):
        i, items = 0, [0, 0]
        i, items[i], last = 1, 2, i
        first, *middle, (a, b) = whole = 1, 2, 3, "xy"
        self.assertEqual((items, last), ([0, 2], 0))
        self.assertEqual((first, middle, a, b, len(whole)), (1, [2, 3], "x", "y", 4))

    def test_star_arguments_go_before_keywords(self):
        def collect(*args, **kwargs):
            return args, list(kwargs)

        note = self.note
        result = collect(note(1), a=note(2), *note([3]), **note({"b": 4}), c=note(5))  # noqa: B026
        self.assertEqual(result, ((1, 3), ["a", "b", "c"]))
        self.assertEqual(self.log, [1, [3], 2, {"b": 4}, 5])

    def test_decorators_apply_from_the_bottom(self):
        def tag(name):
            self.note(name)
            return lambda inner: (name, inner if isinstance(inner, tuple) else inner())

        @tag("top")
        @tag("bottom")
        def tagged(value=self.note("default")):  # noqa: B008
            return value

        self.assertEqual(tagged, ("top", ("bottom", "default")))
        self.assertEqual(self.log, ["top", "bottom", "default"])


if __name__ == "__main__":
    unittest.main()
