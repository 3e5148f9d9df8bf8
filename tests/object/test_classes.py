"""Classes, descriptors and metaclasses. These pass under CPython too."""

import unittest


class Inheritance(unittest.TestCase):
    def test_super_follows_the_c3_order(self):
        class Root:
            def walk(self):
                return ["root"]

        class Left(Root):
            def walk(self):
                return ["left", *super().walk()]

        class Right(Root):
            def walk(self):
                return ["right", *super().walk()]

        class Leaf(Left, Right):
            pass

        self.assertEqual(Leaf.__mro__, (Leaf, Left, Right, Root, object))
        self.assertEqual(Leaf().walk(), ["left", "right", "root"])
        self.assertRaises(TypeError, type, "Bad", (Root, Left), {})

    def test_layouts_must_agree(self):
        class Slotted:
            __slots__ = ("a",)

        class AlsoSlotted:
            __slots__ = ("b",)

        self.assertRaises(TypeError, type, "Bad", (list, dict), {})
        self.assertRaises(TypeError, type, "Bad", (Slotted, AlsoSlotted), {})
        self.assertRaises(TypeError, type, "Bad", (bool,), {})
        self.assertRaises(TypeError, object.__new__, list)
        self.assertIsInstance(type("Both", (KeyError, ValueError), {})(), ValueError)

    def test_builtins_take_attributes_and_overrides_when_subclassed(self):
        for base, value in [(int, 2**70), (float, 1.5), (str, "é"), (tuple, (1,)), (list, [1])]:
            with self.subTest(base):
                made = type("Sub", (base,), {"__bool__": lambda self: False})(value)
                made.tag = "kept"
                self.assertEqual((made, made.tag, bool(made)), (value, "kept", False))

    def test_a_subclass_on_the_right_is_asked_first(self):
        class Meters(int):
            def __radd__(self, other):
                return "meters"

        self.assertEqual((1 + Meters(2), Meters(2) + 1), ("meters", 3))

    def test_a_change_to_a_base_shows_at_once(self):
        class Base:
            pass

        class Child(Base):
            pass

        self.assertRaises(TypeError, len, Child())
        Base.__len__ = lambda self: 3
        self.assertEqual(len(Child()), 3)
        del Base.__len__
        self.assertRaises(TypeError, len, Child())

    def test_defining_equality_takes_away_the_hash(self):
        self.assertRaises(TypeError, hash, type("Equal", (), {"__eq__": lambda a, b: True})())


class Attributes(unittest.TestCase):
    def test_data_descriptors_beat_the_instance_which_beats_the_rest(self):
        class Plain:
            def __get__(self, instance, owner):
                return "descriptor"

        class Data(Plain):
            def __set__(self, instance, value):
                pass

        class Owner:
            plain, data = Plain(), Data()

        owner = Owner()
        vars(owner).update(plain="own", data="own")
        self.assertEqual(
            (owner.plain, owner.data, Owner.plain), ("own", "descriptor", "descriptor")
        )

    def test_a_slot_may_be_named_twice_but_not_as_a_class_variable(self):
        item = type("Twice", (), {"__slots__": ("a", "__b", "a", "__b")})()
        item.a = 1
        self.assertEqual(item.a, 1)
        self.assertRaises(ValueError, type, "Bad", (), {"__slots__": ("a",), "a": 1})

    def test_slots_replace_the_dict(self):
        class Point:
            __slots__ = ("x", "__hidden")

            def hide(self):
                self.__hidden = 2

        point = Point()
        self.assertFalse(hasattr(point, "x"))
        point.x = 1
        point.hide()
        self.assertEqual((point.x, point._Point__hidden), (1, 2))
        self.assertRaises(AttributeError, setattr, point, "y", 1)

    def test_getattr_catches_what_a_property_fails_to_find(self):
        class Lazy:
            @property
            def broken(self):
                raise AttributeError("inner")

            def __getattr__(self, name):
                return name.upper()

        self.assertEqual((Lazy().broken, Lazy().other), ("BROKEN", "OTHER"))

    def test_method_wrappers_describe_their_function(self):
        def function():
            """Described."""

        for wrapped in (classmethod(function), staticmethod(function)):
            self.assertEqual((wrapped.__name__, wrapped.__doc__), ("function", "Described."))

    def test_bound_methods_compare_by_receiver_and_function(self):
        class Owner:
            def method(self):
                pass

        a, b = Owner(), Owner()
        self.assertEqual(len({a.method, a.method, b.method}), 2)


class Metaclasses(unittest.TestCase):
    def test_the_hooks_of_class_creation_run_in_order(self):
        log = []

        class Meta(type):
            @classmethod
            def __prepare__(cls, name, bases, **keywords):
                log.append("prepare")
                return {"given": 1}

            def __call__(cls, *args):
                return ("made", super().__call__().given, args)

        class Field:
            def __set_name__(self, owner, name):
                log.append(name)

        class Base:
            def __init_subclass__(cls, flavour):
                log.append(flavour)

        class Made(Base, metaclass=Meta, flavour="sweet"):
            field = Field()

        self.assertEqual((log, Made(7)), (["prepare", "field", "sweet"], ("made", 1, (7,))))
        self.assertEqual(Base.__subclasses__(), [Made])

    def test_init_must_return_none(self):
        self.assertRaises(TypeError, type("Loud", (), {"__init__": lambda self: 1}))


class Validators(unittest.TestCase):
    def test_a_descriptor_with_no_get_leaves_reads_to_the_instance(self):
        class Doubling:
            def __set__(self, instance, value):
                vars(instance)["size"] = 2 * value

        class Box:
            size = Doubling()

        box = Box()
        self.assertIsInstance(box.size, Doubling)
        box.size = 2
        self.assertEqual(box.size, 4)


if __name__ == "__main__":
    unittest.main()
