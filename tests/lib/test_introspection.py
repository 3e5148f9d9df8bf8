"""The smaller questions that `inspect`, `types`, `sys` and `gc` answer."""

import abc
import gc
import inspect
import sys
import types
import unittest
import weakref


class Thing:
    __slots__ = ("__dict__", "slot")
    size: "int"
    broken = property(lambda self: 1 / 0)

    def scale(self, by: "Thing" = 2, *rest): ...

    def __getattr__(self, name):
        return "made up"


class Introspection(unittest.TestCase):
    def test_a_static_lookup_runs_nothing(self):
        thing = Thing()
        vars(thing).update(broken=1, scale=2)
        found = [inspect.getattr_static(thing, name, None) for name in ("broken", "scale", "other")]
        self.assertEqual(found, [Thing.broken, 2, None])
        self.assertRaises(AttributeError, inspect.getattr_static, Thing, "other")

    def test_descriptors_are_told_apart(self):
        kinds = [Thing.slot, vars(types.FunctionType)["__code__"], list.append, Thing.scale]
        for test, index in [
            (inspect.ismemberdescriptor, 0),
            (inspect.isgetsetdescriptor, 1),
            (inspect.ismethoddescriptor, 2),
        ]:
            self.assertEqual(list(filter(test, kinds)), [kinds[index]])

    def test_annotations_and_arguments(self):
        thing = Thing()
        self.assertEqual(inspect.get_annotations(Thing), {"size": "int"})
        self.assertEqual(inspect.get_annotations(Thing.scale, eval_str=True), {"by": Thing})
        self.assertEqual(inspect.getcallargs(thing.scale), {"self": thing, "by": 2, "rest": ()})

    def test_the_old_spelling_of_an_abstract_class_method(self):
        class Base(abc.ABC):  # noqa: B024
            make = abc.abstractclassmethod(lambda cls: cls)

        self.assertEqual((Base.make(), inspect.isabstract(Base)), (Base, True))

    def test_a_size_grows_with_the_contents(self):
        self.assertGreater(sys.getsizeof([0] * 100), sys.getsizeof([]) + 100)
        self.assertGreaterEqual(sys.getsizeof("a" * 100), sys.getsizeof("a") + 99)
        self.assertEqual((sys.flags.optimize, sys.gettrace()), (0, None))

    def test_a_threshold_of_zero_stops_the_collector(self):
        def cycle(): ...

        self.addCleanup(gc.set_threshold, *gc.get_threshold())
        gc.set_threshold(0)
        cycle.itself, watched = cycle, weakref.ref(cycle)
        del cycle
        self.assertEqual(len([[] for _ in range(300_000)]), 300_000)
        self.assertIsNotNone(watched())
        self.assertEqual((gc.get_threshold()[0], gc.isenabled()), (0, True))


if __name__ == "__main__":
    unittest.main()
