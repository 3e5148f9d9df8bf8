"""What the two processes share, and how Sotto's standard modules lean on the host's."""

import ast
import collections
import contextlib
import csv
import functools
import importlib.metadata
import importlib.util
import io
import json
import logging
import logging.handlers
import os
import pathlib
import random
import subprocess
import sys
import tempfile
import unittest
import warnings

from guests import guest


class InAFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)

    def test_the_working_folder_is_one(self):
        self.assertEqual(str(pathlib.Path.cwd()), os.getcwd())
        os.mkdir("inner")
        guest.run("__import__('os').chdir('inner')")
        self.assertEqual(os.path.basename(os.getcwd()), "inner")

    def test_the_host_writes_to_the_programs_file(self):
        with open(pathlib.Path("rows.csv"), "w", newline="") as file:
            csv.writer(file).writerows([["é", 1], ["a,b", 2]])
        self.assertEqual(pathlib.Path("rows.csv").read_bytes(), 'é,1\r\n"a,b",2\r\n'.encode())

    def test_a_descriptor_means_one_file_on_both_sides(self):
        with open("out", "w") as file:
            subprocess.run(["echo", "from a child"], stdout=file, check=True)
            os.write(file.fileno(), b"from the host")
        self.assertEqual(open("out").read(), "from a child\nfrom the host")
        descriptor, path = tempfile.mkstemp(dir=".")
        with open(descriptor, "w") as file:
            file.write("from the program")
        self.assertEqual(open(path).read(), "from the program")

    def test_a_hosted_file_is_closed_when_it_is_dropped(self):
        pathlib.Path("note").open("w").write("whole")
        self.assertEqual(open("note").read(), "whole")

    def test_a_hosted_handler_takes_the_programs_records(self):
        logger = logging.getLogger("rotating")
        handler = logging.handlers.RotatingFileHandler("log", maxBytes=1000, backupCount=1)
        handler.setFormatter(logging.Formatter("%(levelname)s %(funcName).6s %(message)s"))
        logger.addHandler(handler)
        logger.error("%d%%", 5)
        handler.close()
        self.assertEqual(open("log").read(), "ERROR test_a 5%\n")

    def test_other_encodings_are_the_hosts(self):
        with open("text", "w", encoding="utf-16") as file:
            file.write("中\n")
        data = open("text", "rb").read()
        self.assertEqual((data, data.decode("utf-16")), (b"\xff\xfe-N\n\0", "中\n"))
        self.assertEqual("中".encode("gbk"), b"\xd6\xd0")

    def test_a_module_is_imported_from_a_file(self):
        pathlib.Path("plan.py").write_text("import sys\nWHO = sys.implementation.name, __name__")
        spec = importlib.util.spec_from_file_location("chosen", "plan.py")
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        self.assertEqual(module.WHO, ("sotto", "chosen"))


class Settings(unittest.TestCase):
    def test_the_environment_is_one(self):
        os.environ["ONE"] = "1"
        self.assertEqual(subprocess.check_output("echo $ONE", shell=True), b"1\n")
        guest.do("import os; del os.environ['ONE']; os.environ['TWO'] = '2'")
        self.assertEqual((os.getenv("ONE"), os.environ.pop("TWO")), (None, "2"))

    def test_redirected_output_is_redirected_for_the_host(self):
        with contextlib.redirect_stdout(io.StringIO()) as output:
            print("a")
            guest.run("print('b')")
        self.assertEqual(output.getvalue(), "a\nb\n")

    def test_filters_apply_to_the_hosts_warnings(self):
        with warnings.catch_warnings(record=True) as seen:
            warnings.simplefilter("always")
            guest.warn()
            warnings.filterwarnings("ignore", "from the")
            guest.warn()
            warnings.simplefilter("error")
            self.assertRaises(UserWarning, guest.warn)
        self.assertEqual([str(each.message) for each in seen], ["from the guest"])

    def test_both_sides_draw_from_one_sequence(self):
        random.seed(1)
        expected = [random.random() for _ in range(3)]
        random.seed(1)
        self.assertEqual([guest.draw(), random.random(), guest.draw()], expected)
        guest.run("random.seed(1)")
        self.assertEqual(random.random(), expected[0])


class Modules(unittest.TestCase):
    def test_a_name_that_sottos_module_lacks_is_cpythons(self):
        self.assertTrue(os.path.samefile(".", os.getcwd()) and os.getuid() >= 0)
        self.assertEqual(
            json.loads(json.dumps(ast.literal_eval("{'a': (1, -2.5)}"))), {"a": [1, -2.5]}
        )
        self.assertTrue(os.path.isdir(sys.prefix))

    def test_a_name_that_cpython_lacks_too_is_the_ordinary_error(self):
        self.assertFalse(hasattr(functools, "no_such_name"))
        with self.assertRaisesRegex(ImportError, "cannot import name 'Callable'"):
            from collections import Callable  # noqa: F401, UP035
        with self.assertRaisesRegex(ModuleNotFoundError, "No module named 'collections.no'"):
            __import__(f"{collections.__name__}.no")

    def test_submodules_of_a_hosted_package(self):
        import xml.etree.ElementTree
        from urllib import parse

        self.assertEqual(xml.etree.ElementTree.fromstring("<a/>").tag, "a")
        self.assertEqual(parse.quote("a b"), "a%20b")
        names = {}
        exec("from stat import *", names)
        self.assertEqual(names["S_IFDIR"], 0o40000)

    def test_asking_what_is_installed(self):
        self.assertIsNone(importlib.util.find_spec("no_such_package"))
        self.assertEqual(importlib.util.find_spec("sqlite3").name, "sqlite3")
        self.assertEqual(importlib.util.find_spec("test_values").origin[-14:], "test_values.py")
        self.assertEqual(importlib.metadata.version("guest"), "1")
