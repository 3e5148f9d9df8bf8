"""Where names live: closures, class bodies, comprehensions, private names and annotations."""

import unittest

where = "global"


def run(source):
    namespace = {"__name__": "sample"}
    exec(source, namespace)
    return namespace


class ClosureTest(unittest.TestCase):
    def test_a_cell_passes_through_scopes_that_do_not_use_it(self):
        def outer(count):
            def middle():
                def inner():
                    nonlocal count
                    count += 1

                return inner

            middle()()
            return count

        self.assertEqual(outer(1), 2)

    def test_global_hides_an_outer_variable_from_inner_scopes(self):
        where = "local"

        def middle():
            global where
            return lambda: where

        self.assertEqual((middle()(), where), ("global", "local"))

    def test_assignment_anywhere_makes_a_name_local(self):
        with self.assertRaises(UnboundLocalError):
            run("x = 1\ndef f():\n    x\n    if 0: x = 2\nf()")

    def test_qualified_names_show_the_nesting(self):
        made = run("def f():\n    class C:\n        g = lambda: 0\n    return C\nC = f()")["C"]
        self.assertEqual(made.g.__qualname__, "f.<locals>.C.<lambda>")


class ClassBodyTest(unittest.TestCase):
    def test_methods_and_comprehensions_skip_the_class_body(self):
        where = "function"

        class Sample:
            where = "class"
            seen = [(first, where) for first in [where]]

            def method(self):
                return where

        self.assertEqual(Sample.seen, [("class", "function")])
        self.assertEqual(Sample().method(), "function")

    def test_private_names_are_mangled(self):
        class _Sample:
            __value = 1
            __kept__ = 2

            def get(self, *, __extra=10):
                return (lambda: self.__value + __extra)()

        self.assertEqual((_Sample._Sample__value, _Sample.__kept__), (1, 2))
        self.assertEqual((_Sample().get(), _Sample().get(_Sample__extra=20)), (11, 21))

    def test_methods_see_their_class(self):
        class Base:
            def name(self):
                return "base"

        class Derived(*[Base]):
            def name(self):
                return super().name(), (lambda: __class__)()  # noqa: F821

        self.assertEqual(Derived().name(), ("base", Derived))


class ComprehensionTest(unittest.TestCase):
    def test_loop_variables_stay_inside(self):
        x = "outer"
        self.assertEqual({x: y for x in range(3) if x for y in range(x)}, {1: 0, 2: 1})
        self.assertEqual(x, "outer")

    def test_the_walrus_binds_outside(self):
        total = 0
        self.assertEqual([[total := total + j for j in range(i)] for i in (2, 3)][1], [1, 2, 4])
        self.assertEqual(total, 4)
        self.assertEqual(run("[last := i for i in range(3)]")["last"], 2)

    def test_only_the_first_iterable_is_evaluated_at_once(self):
        first, second = [1], [2]
        pairs = ((a, b) for a in first for b in second)
        first, second = [3], [4]
        self.assertEqual(list(pairs), [(1, 4)])


class AnnotationTest(unittest.TestCase):
    def test_modules_and_classes_record_simple_names(self):
        namespace = run("a: int = 1\n(b): str\nclass C:\n    if a:\n        __c: float")
        self.assertEqual(namespace["__annotations__"], {"a": int})
        self.assertEqual(namespace["C"].__annotations__, {"_C__c": float})

    def test_functions_evaluate_only_their_signature(self):
        function = run("def f(a: int, *b: str) -> None:\n    c: missing = a\n    return c")["f"]
        self.assertEqual(function.__annotations__, {"a": int, "b": str, "return": None})
        self.assertEqual(function(3), 3)

    def test_postponed_annotations_are_text(self):
        source = "from __future__ import annotations\nx: A[\n    b.C,  # why\n    'd'\n] | None"
        self.assertEqual(run(source)["__annotations__"], {"x": "A[b.C, 'd'] | None"})


if __name__ == "__main__":
    unittest.main()
