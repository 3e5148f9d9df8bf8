import importlib
import os.path
import unittest


class ImportModule(unittest.TestCase):
    def test_it_returns_the_innermost_module(self):
        self.assertIs(importlib.import_module("os.path"), os.path)

    def test_a_relative_name_needs_its_package(self):
        self.assertEqual(importlib.import_module(".abc", "collections").__name__, "collections.abc")
        self.assertRaises(TypeError, importlib.import_module, ".abc")


if __name__ == "__main__":
    unittest.main()
