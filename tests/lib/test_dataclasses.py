import copy
import dataclasses
import unittest
from dataclasses import KW_ONLY, InitVar, dataclass, field
from typing import ClassVar


@dataclass
class Config:
    width: int
    layers: list = field(default_factory=list)
    scale: InitVar[int] = 1
    count: ClassVar[int] = 0
    _: KW_ONLY
    name: str = field(default="net", repr=False, compare=False)
    area: int = field(init=False)

    def __post_init__(self, scale):
        self.area = self.width * scale


@dataclass(frozen=True, order=True, slots=True)
class Version:
    major: int
    minor: int = 0


class Dataclasses(unittest.TestCase):
    def test_methods_follow_from_the_fields(self):
        config = Config(2, scale=3, name="other")
        self.assertEqual(repr(config), "Config(width=2, layers=[], area=6)")
        self.assertEqual(config, Config(2, [], 3))
        self.assertIsNot(config.layers, Config(2).layers)
        self.assertEqual(Config.__match_args__, ("width", "layers", "scale"))
        self.assertRaises(TypeError, hash, config)
        self.assertRaises(TypeError, Config, 1, [], 1, "name")

    def test_a_subclass_extends_and_overrides_fields(self):
        @dataclass
        class Deep(Config):
            depth: "int" = 5
            width: int = 7
            shared: "ClassVar[int]" = 1

        names = [entry.name for entry in dataclasses.fields(Deep)]
        self.assertEqual(names, ["width", "layers", "name", "area", "depth"])
        self.assertEqual(Deep().area, 7)

    def test_frozen_instances_order_and_hash(self):
        self.assertEqual(
            sorted({Version(2), Version(1, 5), Version(2)}), [Version(1, 5), Version(2)]
        )
        self.assertRaises(dataclasses.FrozenInstanceError, setattr, Version(1), "major", 2)
        self.assertFalse(hasattr(Version(1), "__dict__"))
        self.assertEqual(copy.deepcopy(Version(1, 2)), Version(1, 2))

    def test_converts_and_replaces(self):
        config = Config(1, [Version(3)])
        self.assertEqual(dataclasses.asdict(config)["layers"], [{"major": 3, "minor": 0}])
        self.assertEqual(dataclasses.astuple(config), (1, [(3, 0)], "net", 1))
        self.assertEqual(dataclasses.replace(config, width=4).area, 4)
        self.assertRaises(ValueError, dataclasses.replace, config, area=4)

    def test_rejects_faulty_definitions(self):
        make = dataclasses.make_dataclass
        self.assertRaises(ValueError, make, "C", [("a", list, [])])
        self.assertRaises(TypeError, make, "C", [("a", int, 1), "b"])
        self.assertRaises(TypeError, make, "C", ["a b"])
        self.assertRaises(TypeError, make, "C", [], bases=(Version,))
        self.assertRaises(TypeError, make, "C", [], namespace={"a": field()})


class Storage(unittest.TestCase):
    def test_a_default_that_init_does_not_take_stays_on_the_class(self):
        row = [("a", int, field(default=1, init=False))]
        self.assertEqual(vars(dataclasses.make_dataclass("C", row)()), {})
        self.assertEqual(dataclasses.make_dataclass("C", row, slots=True)().a, 1)


if __name__ == "__main__":
    unittest.main()
