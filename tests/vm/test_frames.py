import functools
import gc
import inspect
import io
import sys
import traceback
import types
import unittest
import warnings
import weakref


def caller():
    return sys._getframe(1)


def line_of(function, offset):
    return function.__code__.co_firstlineno + offset


class Frames(unittest.TestCase):
    def test_a_running_frame_shows_where_it_is_now(self):
        frame = sys._getframe()
        first = frame.f_lineno
        self.assertEqual(frame.f_lineno, first + 1)
        self.assertIsInstance(frame, types.FrameType)
        self.assertIs(caller(), frame)
        self.assertIs(frame.f_back, sys._getframe(1))
        self.assertIs(frame.f_globals, globals())
        self.assertIs(frame.f_builtins["len"], len)
        self.assertEqual(frame.f_locals["first"], first)
        self.assertRaises(ValueError, sys._getframe, 10_000)

    def test_a_frame_that_has_ended_keeps_its_last_state(self):
        def inner(a):
            frame = caller()
            b = a + 1
            return frame, b

        def outer():
            return inner(1)[0]

        frame = outer()
        self.assertEqual((frame.f_locals["b"], frame.f_lineno), (2, line_of(inner, 3)))
        self.assertEqual(frame.f_back.f_code.co_name, "outer")
        self.assertIs(frame.f_back.f_back, sys._getframe())

    def test_looking_at_a_frame_does_not_keep_its_variables_for_ever(self):
        def look(keeps):
            def thing(): ...

            frame = caller() if keeps else caller().f_code  # noqa: F841
            return weakref.ref(thing)

        self.assertIsNone(look(False)())
        in_a_cycle = look(True)
        gc.collect()
        self.assertIsNone(in_a_cycle())

    def test_a_class_body_and_a_module_show_their_namespaces(self):
        class Made:
            caller().f_locals["x"] = 1

        names = {"caller": caller}
        exec("frame = caller()", names)
        self.assertEqual(Made.x, 1)
        self.assertIs(names["frame"].f_locals, names)

    def test_a_generator_has_a_caller_only_while_it_runs(self):
        def count(n):
            yield sys._getframe().f_back

        generators = [count(n) for n in range(3)]
        frames = [generator.gi_frame for generator in generators]
        self.assertIs(next(generators[0]), sys._getframe())
        self.assertEqual((frames[0].f_back, frames[0].f_lineno), (None, line_of(count, 1)))
        self.assertEqual((list(generators[0]), generators[0].gi_frame), ([], None))
        self.assertIs(generators[2].gi_frame, frames[2])
        self.assertEqual([frame.f_locals for frame in frames], [{"n": n} for n in range(3)])

    def test_a_traceback_leads_to_frames(self):
        def fail():
            raise KeyError

        try:
            fail()
        except KeyError as error:
            outer, inner = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
            self.assertEqual(inspect.trace()[-1].code_context[0].strip(), "raise KeyError")
        self.assertIs(outer, sys._getframe())
        self.assertEqual((inner.f_code, inner.f_lineno), (fail.__code__, line_of(fail, 1)))
        self.assertIs(inner.f_globals, globals())


class Stacks(unittest.TestCase):
    def test_inspect_lists_the_callers(self):
        def look(a, *rest, b=2, **more):
            return inspect.stack(3), inspect.getargvalues(inspect.currentframe())

        (here, above, *_), arguments = look(1)
        self.assertEqual(here[1:4], (__file__, line_of(look, 1), "look"))
        self.assertIn("look(1)", above.code_context[above.index])
        self.assertIs(inspect.getmodule(above.frame).__dict__, globals())
        values = {"a": 1, "b": 2, "rest": (), "more": {}}
        self.assertEqual(arguments, (["a", "b"], "rest", "more", values))

    def test_traceback_shows_the_innermost_call_last(self):
        def show():
            traceback.print_stack(limit=1, file=out)
            return traceback.extract_stack(limit=2)

        out = io.StringIO()
        above, here = show()
        self.assertEqual((above.line, here.name), ("above, here = show()", "show"))
        self.assertEqual(
            out.getvalue(),
            f'  File "{__file__}", line {line_of(show, 1)}, in show\n'
            "    traceback.print_stack(limit=1, file=out)\n",
        )

    def test_a_warning_from_above_the_stack_is_the_interpreter_s(self):
        with warnings.catch_warnings(record=True) as log:
            warnings.simplefilter("default")
            warnings.warn("far", stacklevel=10_000)
            registry = {}
            for _ in range(2):
                warnings.warn_explicit("a", UserWarning, "a.py", 1, registry=registry)
                warnings.warn_explicit("b", UserWarning, "b.py", 1)
        self.assertEqual([entry.filename for entry in log], ["sys", "a.py", "b.py", "b.py"])


@functools.total_ordering
class Outer:
    class Inner: ...

    @functools.cache  # noqa: B019
    def __lt__(self, other):
        return """
def not_code():
"""

    # A comment between.
    twice = lambda self, x: (  # noqa: E731
        x * 2  # on two lines
    )


class Inner:
    pass


class Sources(unittest.TestCase):
    def test_a_block_runs_from_its_decorators_to_its_last_statement(self):
        for definition, first, count in [
            (Outer, "@functools.total_ordering\n", 14),
            (Outer.Inner, "    class Inner: ...\n", 1),
            (Outer.__lt__, "    @functools.cache  # noqa: B019\n", 5),
            (Outer().twice, "    twice = lambda self, x: (  # noqa: E731\n", 3),
            (Inner, "class Inner:\n", 2),
        ]:
            lines, _ = inspect.getsourcelines(definition)
            self.assertEqual((lines[0], len(lines)), (first, count))
        self.assertEqual(inspect.getsource(caller), "def caller():\n    return sys._getframe(1)\n")
        self.assertEqual(inspect.getsourcelines(caller)[1], line_of(caller, 0))

    def test_files(self):
        self.assertEqual({inspect.getfile(Outer), inspect.getsourcefile(caller)}, {__file__})
        self.assertRaises(TypeError, inspect.getfile, int)
        self.assertRaises(TypeError, inspect.getsource, 1)
        self.assertRaises(OSError, inspect.getsource, eval("lambda: 0"))


if __name__ == "__main__":
    unittest.main()
