"""Each test runs one piece of code before and after a change that its caches must notice."""

import types
import unittest

from paddle.jit.sot import symbolic_translate


def read(owner):
    return owner.x


def read_from_stack(owner):
    return [owner][0].x


def write(owner, value):
    owner.x = value


def call(owner):
    return owner.x()


def instance(**attributes):
    made = type("Thing", (), {})()
    made.__dict__.update(attributes)
    return made


class AttributeCaches(unittest.TestCase):
    def assert_reads(self, owner, expected):
        for _ in range(3):
            self.assertEqual((read(owner), read_from_stack(owner)), (expected, expected))

    def test_instances_of_one_class_may_order_their_attributes_differently(self):
        first = instance(x=1, y=2)
        second, third = type(first)(), type(first)()
        second.y, second.x = 3, 4
        third.y = 5
        self.assert_reads(first, 1)
        self.assert_reads(second, 4)
        self.assertRaises(AttributeError, read, third)
        self.assert_reads(first, 1)

    def test_deleting_growing_and_replacing_the_dict(self):
        owner = instance(a=0, x=1)
        self.assert_reads(owner, 1)
        del owner.a
        owner.__dict__.update({f"k{i}": i for i in range(40)})
        self.assert_reads(owner, 1)
        del owner.x
        self.assertRaises(AttributeError, read, owner)
        owner.__dict__ = {"x": 2}
        self.assert_reads(owner, 2)
        owner.__dict__.clear()
        self.assertRaises(AttributeError, read, owner)

    def test_a_property_added_to_a_base_takes_over(self):
        base = type("Base", (), {"x": 0})
        owner, written = type("Derived", (base,), {})(), []
        write(owner, 1)
        write(owner, 2)
        self.assert_reads(owner, 2)
        base.x = property(lambda self: 3, lambda self, value: written.append(value))
        write(owner, 4)
        self.assert_reads(owner, 3)
        self.assertEqual(written, [4])
        del base.x
        self.assert_reads(owner, 2)

    def test_hooks_added_later_are_called(self):
        owner, written = instance(x=1), []
        write(owner, 1)
        self.assert_reads(owner, 1)
        type(owner).__getattribute__ = lambda self, name: name
        type(owner).__setattr__ = lambda self, name, value: written.append(value)
        write(owner, 2)
        self.assert_reads(owner, "x")
        self.assertEqual(written, [2])

    def test_a_class_attribute_may_change_in_a_loop(self):
        owner = instance()
        for value in [1, 2.0, "three", None, [5]]:
            type(owner).x = value
            self.assert_reads(owner, value)

    def test_a_class_attribute_may_become_a_descriptor(self):
        owner = instance(x=1)
        type(owner).x = attribute = instance()
        self.assert_reads(owner, 1)
        methods = {"__get__": lambda *args: 2, "__set__": lambda *args: None}
        attribute.__class__ = type("Descriptor", (), methods)
        self.assert_reads(owner, 2)

    def test_methods_are_replaced_shadowed_and_reclassed(self):
        owner = instance()
        for result in range(2):
            type(owner).x = lambda self, result=result: result
            self.assertEqual((call(owner), call(owner)), (result, result))
        owner.x = lambda: "own"
        self.assertEqual(call(owner), "own")
        del owner.x
        self.assertEqual(call(owner), 1)
        owner.__class__ = type("Other", (), {"x": lambda self: "other"})
        self.assertEqual(call(owner), "other")

    def test_construction_follows_changes_to_the_class(self):
        thing = type("Thing", (), {"__init__": lambda self: write(self, 1)})
        self.assertEqual([thing().x, thing().x], [1, 1])
        thing.__init__ = lambda self: write(self, 2)
        self.assertEqual([thing().x, thing().x], [2, 2])
        thing.__abstractmethods__ = frozenset(["x"])
        self.assertRaises(TypeError, thing)
        del thing.__abstractmethods__
        self.assertEqual(thing().x, 2)
        thing.__new__ = lambda cls: 3
        self.assertEqual(thing(), 3)

    def test_slots_of_different_classes_and_empty_ones(self):
        first = type("First", (), {"__slots__": ("x", "y")})()
        second = type("Second", (), {"__slots__": ("a", "b", "x")})()
        for owner, value in [(first, 1), (second, 2)]:
            write(owner, value)
            self.assert_reads(owner, value)
        del second.x
        self.assertRaises(AttributeError, read, second)
        thief = type("Thief", (), {"x": type(first).x})()
        self.assertRaises(TypeError, read, thief)
        self.assertRaises(TypeError, write, thief, 1)

    def test_a_key_that_only_compares_equal_is_found(self):
        class Name(str):
            pass

        owner = instance()
        type(owner).x = lambda self: "inherited"
        self.assertEqual(call(owner), "inherited")
        owner.__dict__[Name("x")] = lambda: "own"
        self.assertEqual((call(owner), call(owner)), ("own", "own"))

    def test_a_module_falls_back_on_its_hook(self):
        module = types.ModuleType("module")
        module.x, module.__getattr__ = 1, lambda name: 2
        self.assert_reads(module, 1)
        del module.x
        self.assert_reads(module, 2)

    def test_writes_by_a_captured_call_are_seen_and_those_of_its_trace_are_not(self):
        owner = instance()
        type(owner).x = 0

        def change(owner):
            type(owner).x += 1
            for i in range(20):
                setattr(type(owner), f"k{i}", instance_type())

        instance_type = type(instance())
        for expected in [1, 2, 3]:
            self.assert_reads(owner, expected - 1)
            symbolic_translate(change)(owner)
            self.assert_reads(owner, expected)


class GlobalCaches(unittest.TestCase):
    def test_a_global_shadows_a_builtin_while_it_exists(self):
        names = {}
        get = eval("lambda: len", names)
        self.assertEqual([get(), get()], [len, len])
        names["len"] = 1
        self.assertEqual([get(), get()], [1, 1])
        del names["len"]
        self.assertEqual([get(), get()], [len, len])
        names["__builtins__"] = {"len": 2}
        get = eval("lambda: len", names)
        self.assertEqual([get(), get()], [2, 2])
        names["__builtins__"].clear()
        self.assertRaises(NameError, get)

    def test_a_function_keeps_the_builtins_that_it_was_made_with(self):
        names = {}
        first = eval("lambda: len", names)
        names["__builtins__"] = {"len": 2}
        second = eval("lambda: len", names)
        self.assertEqual([first(), second()], [len, 2])
        del names["__builtins__"]
        self.assertEqual([first(), second()], [len, 2])

    def test_one_code_object_serves_many_namespaces(self):
        code = compile("x = x + 1", "<test>", "exec")
        spaces = [{"x": 1}, {"y": 0, "x": 10}, {"x": 100, "y": 0}]
        for names in spaces * 2:
            exec(code, names)
        exec(code, spaces[0], spaces[1])
        self.assertEqual([names["x"] for names in spaces], [3, 13, 102])
        self.assertRaises(NameError, exec, code, {"y": 0})


if __name__ == "__main__":
    unittest.main()
