"""The stand-in for something of which only the name is known."""

import unittest
from typing import Optional, Union

from _absent import absent


class Unknown(unittest.TestCase):
    def setUp(self):
        self.package = absent("plots", ModuleNotFoundError)

    def assert_is_use(self, name, action):
        with self.assertRaises(ModuleNotFoundError) as caught:
            action()
        self.assertEqual(str(caught.exception), name)

    def test_any_member_may_be_named_or_set(self):
        self.assertIs(self.package.axes.Axes, self.package.axes.Axes)
        self.assertEqual(self.package.axes.Axes.__name__, "Axes")
        self.package.LIMIT = 3
        self.assertEqual(self.package.LIMIT, 3)
        self.assert_is_use("plots.axes.Axes", self.package.axes.Axes)
        self.assert_is_use("plots.__version__", lambda: self.package.__version__ > "2")

    def test_asking_for_a_member_is_a_use(self):
        self.assert_is_use("plots.show", lambda: hasattr(self.package, "show"))
        self.assert_is_use("plots.show", lambda: getattr(self.package, "show", None))
        self.assertTrue(hasattr(self, "package"))

    def test_it_may_be_a_base_or_an_annotation(self):
        figure = self.package.Figure

        class Mine(figure):
            pass

        self.assertTrue(issubclass(Mine, figure))
        self.assert_is_use("plots.Figure", Mine)
        self.assertEqual(len(Union[figure, self.package.Axes[int], int].__args__), 3)  # noqa: UP007
        self.assertEqual(len(Optional[int | figure | None].__args__), 2)  # noqa: UP045
        self.assert_is_use("plots.Figure", lambda: figure | 1)
        self.assert_is_use("plots.Figure", lambda: figure["key"])

    def test_isinstance_answers_only_what_is_certain(self):
        self.assertNotIsInstance("", self.package.Figure)
        self.assert_is_use("plots.string_types", lambda: isinstance("", self.package.string_types))
