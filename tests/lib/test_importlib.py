import importlib
import importlib.abc
import importlib.machinery
import importlib.util
import os.path
import sys
import tempfile
import unittest


class ImportModule(unittest.TestCase):
    def test_it_returns_the_innermost_module(self):
        self.assertIs(importlib.import_module("os.path"), os.path)

    def test_a_relative_name_needs_its_package(self):
        self.assertEqual(importlib.import_module(".abc", "collections").__name__, "collections.abc")
        self.assertRaises(TypeError, importlib.import_module, ".abc")


class Made(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def __init__(self, name):
        self.name = name

    def find_spec(self, name, path, target=None):
        return importlib.machinery.ModuleSpec(name, self) if name == self.name else None

    def exec_module(self, module):
        module.WHO = "finder"


class Finders(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = folder.name
        with open(f"{self.folder}/on_disk.py", "w") as file:
            file.write("WHO = 'file'")
        sys.path.append(self.folder)
        self.addCleanup(sys.path.remove, self.folder)

    def imported(self, name, place):
        finder = Made(name)
        sys.meta_path.insert(place, finder)
        try:
            self.assertIsNotNone(importlib.util.find_spec(name))
            return importlib.import_module(name).WHO
        finally:
            sys.meta_path.remove(finder)
            sys.modules.pop(name, None)

    def test_a_finder_comes_before_or_after_the_files(self):
        self.assertEqual(self.imported("on_disk", 0), "finder")
        self.assertEqual(self.imported("on_disk", 99), "file")
        self.assertEqual(self.imported("on_no_disk", 99), "finder")

    def test_a_file_finder_tries_its_suffixes(self):
        machinery = importlib.machinery
        finder = machinery.FileFinder(self.folder, (machinery.SourceFileLoader, [".txt", ".py"]))
        self.assertEqual(finder.find_spec("a.on_disk").origin, f"{self.folder}/on_disk.py")
        self.assertIsNone(finder.find_spec("other"))


if __name__ == "__main__":
    unittest.main()
