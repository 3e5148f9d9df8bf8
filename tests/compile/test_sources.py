"""What `compile` takes, and the constructs that compile but cannot run."""

import inspect
import sys
import types
import unittest
from unittest import mock


def run(source, **options):
    names = {}
    exec(compile(source, "a.py", "exec", **options), names)
    return names


class CodingComments(unittest.TestCase):
    def test_bytes_are_read_in_the_encoding_that_they_name(self):
        for source, text in [
            (b"# -*- coding: latin-1 -*-\nx = '\xe9'", "é"),
            (b"#!/bin/python\r\n# vim: set fileencoding=GBK :\r\nx = '\xc8\xd5'", "日"),
            (b"\n#coding=Shift_JIS\nx = '\x95\x5c'", "表"),
            (b"\xef\xbb\xbf# coding: utf_8-unix\nx = '\xc3\xa9'", "é"),
        ]:
            self.assertEqual(run(source)["x"], text)

    def test_a_comment_elsewhere_or_in_a_string_means_nothing(self):
        for start in ["#\n#\n# coding: latin-1", "y = 1\n# coding: latin-1", "1 # coding: latin-1"]:
            self.assertEqual(run(f"{start}\nx = 'é'".encode())["x"], "é")
        self.assertEqual(run("# coding: latin-1\nx = 'é'")["x"], "é")

    def test_what_cannot_be_decoded_is_named_with_its_line(self):
        for source, line, message in [
            (b"\n# coding: klingon\n", 2, "unknown encoding: klingon"),
            (b"# coding: ascii\n\nx = '\xe9'", 3, "not valid ascii"),
            (b"\xef\xbb\xbf# coding: gbk\n", 1, "gbk with BOM"),
        ]:
            with self.assertRaisesRegex(SyntaxError, message) as caught:
                run(source)
            self.assertEqual(caught.exception.lineno, line)


class Options(unittest.TestCase):
    def test_optimizing_drops_assertions_and_then_docstrings(self):
        source = "'doc'\nx = __debug__\ntry: assert False\nexcept AssertionError: x = [x]"
        results = [run(source, optimize=level) for level in (-1, 0, 1, 2)]
        self.assertEqual(
            [(names["x"], names.get("__doc__")) for names in results],
            [([True], "doc"), ([True], "doc"), (False, "doc"), (False, None)],
        )
        self.assertRaises(ValueError, run, "", optimize=3)

    def test_a_flag_postpones_annotations(self):
        import __future__

        names = run("x: a.b", flags=__future__.annotations.compiler_flag, dont_inherit=True)
        self.assertEqual(names["__annotations__"], {"x": "a.b"})
        self.assertRaises(ValueError, run, "", flags=1)

    def test_postponed_annotations_are_inherited(self):
        start = "from __future__ import annotations\ndef f(it): exec(it, globals())\n"
        for call in "f('x: int')", "f(compile('x: int', '', 'exec'))", """f("f('x: int')")""":
            self.assertEqual(run(start + call)["__annotations__"], {"x": "int"})
        alone = run(start + "f(compile('x: int', '', 'exec', dont_inherit=True))")
        self.assertEqual(alone["__annotations__"], {"x": int})

    def test_trees_go_through_the_ast_module(self):
        class AST:
            text = "x = 2"

        ast = types.SimpleNamespace(AST=AST, unparse=lambda tree: tree.text, parse=lambda *a: a)
        with mock.patch.dict(sys.modules, ast=ast):
            self.assertEqual(run(AST())["x"], 2)
            self.assertEqual(compile("1", "a.py", "eval", 0x400), ("1", "a.py", "eval"))
            self.assertRaises(TypeError, run, 1)


class Constructs(unittest.TestCase):
    def test_an_import_may_come_before_its_global_declaration(self):
        self.assertIs(run("def f():\n import sys\n global sys\nf()")["sys"], sys)

    def test_a_named_character_is_looked_up(self):
        unicodedata = types.SimpleNamespace(lookup={"BULLET": "•"}.get)
        with mock.patch.dict(sys.modules, unicodedata=unicodedata):
            self.assertEqual(eval(r"'a\N{BULLET}', f'\N{BULLET}{1}'"), ("a•", "•1"))
        self.assertRaises(SyntaxError, eval, r"'\N{BULLET'")

    def test_async_functions_can_be_defined_and_inspected(self):
        async def fetch(a, b=1):
            "doc"
            async with a as c, b:
                async for d in c:
                    return [-(await d ** 2) async for _ in self], [await e for e in b]

        async def produce():
            yield

        self.assertEqual((str(inspect.signature(fetch)), fetch.__doc__), ("(a, b=1)", "doc"))
        for test, answers in [
            (inspect.iscoroutinefunction, [True, False, False]),
            (inspect.isasyncgenfunction, [False, True, False]),
            (inspect.isgeneratorfunction, [False, False, False]),
        ]:
            self.assertEqual([test(f) for f in (fetch, produce, run)], answers)

    def test_misplaced_constructs_are_syntax_errors(self):
        for source in [
            "await x",
            "def f(): await x",
            "async def f(): lambda: await x",
            "def f(): [x async for x in y]",
            "def f():\n async with x: pass",
            "async for x in y: pass",
            "async class C: pass",
            "async x",
            "async def f(): await x = 1",
            "try: pass\nexcept*: pass",
            "try: pass\nexcept* A: pass\nexcept B: pass",
        ]:
            with self.subTest(source), self.assertRaises(SyntaxError):
                compile(source, "a.py", "exec")

    def test_except_star_is_harmless_until_something_is_raised(self):
        self.assertEqual(run("try: x = 1\nexcept* OSError: x = 2\nelse: x += 2")["x"], 3)
