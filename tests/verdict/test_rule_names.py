"""The rules and the constructs use the same words, and those that name Paddle's API are Paddle's.

After a failure here, give the object its public name again, or run `./dev oracle verdicts --learn`.
"""

import builtins
import contextlib
import importlib
import io
import os
import re
import sys
import unittest

import _constructs
import _public_names
import paddle
from _names import members, table, title_of
from paddle.jit.sot.opcode_translator.executor.executor_cache import OpcodeExecutorCache

PROBES = os.path.join(os.path.dirname(os.path.abspath(__file__)), "../../oracle/verdicts")
MODULES = """paddle paddle.nn paddle.nn.functional paddle.linalg paddle.fft paddle.signal paddle.amp
paddle.autograd paddle.device paddle.distribution paddle.io paddle.metric paddle.nn.initializer
paddle.nn.utils paddle.optimizer paddle.optimizer.lr paddle.vision.models
paddle.vision.ops""".split()
PUNCTUATION = {ord(mark): " " for mark in "()[]{}<>=+-*/%@&|^~!,:'"}
OF_ARGUMENTS = re.compile("given |varying size (as|in|throughout) .* of ")
PARAMETER = re.compile(
    r"(?:given|varying size) .*?(\w+|\*)(?: and another| alone)? (?:to|of) (\S+)"
)
UNPUBLISHED = {"collections.odict_items", "collections.odict_keys", "collections.odict_values"}
UNPUBLISHED |= {"functools._Memoized", "os._Environ"}


def words_in(constructs):
    words = {word for each in constructs for word in each.translate(PUNCTUATION).split()}
    return {word.strip(".") for word in words} - {""}


def is_dotted_name(word):
    head, dot, _ = word.partition(".")
    return dot and (head in ("Tensor", "numpy", "paddle") or head in sys.stdlib_module_names)


def resolve(name):
    """What a dotted name means, and what that is an attribute of."""
    path = ("paddle." + name if name.startswith("Tensor.") else name).split(".")
    owner, value = None, importlib.import_module(path[0])
    for at, part in enumerate(path[1:], 2):
        if not hasattr(value, part):
            importlib.import_module(".".join(path[:at]))
        owner, value = value, getattr(value, part)
    return value, owner


def name_in_constructs(value, owner):
    if isinstance(owner, type):
        return _constructs.name_of(getattr(value, "__func__", value), owner)
    return _constructs.name_of(value)


def is_paddles(name):
    module, _, last = ("paddle." + name if name.startswith("Tensor") else name).rpartition(".")
    if table.has(module):
        return table.find(module, last) is not None
    outer, _, owner = module.rpartition(".")
    place = table.find(outer, owner)
    heading = table.heading_of(*place[1:]) if place else ""
    return any(table.find(each, last) for each in (heading, *(table.row(heading, "bases") or ())))


def callables_of(module):
    """The classes and functions that both Paddle and Sotto have there."""
    for name in table.names(module):
        if not name.startswith("_") and table.find(module, name)[0] in ("class", "function"):
            value = getattr(importlib.import_module(module), name)
            if callable(value) and not title_of(value) and not isinstance(value, type(paddle)):
                yield f"{module}.{name}", value


def methods_of(cls):
    names = {name for heading in members.lineage(cls) for name in table.names(heading)}
    for name in sorted(names & set(dir(cls))):
        value = getattr(cls, name, None)
        if not name.startswith("_") and callable(value) and not isinstance(value, type):
            if not title_of(value):
                yield name, value


class Names(unittest.TestCase):
    def test_a_name_does_not_depend_on_what_else_is_loaded(self):
        def name(value):
            return _public_names.name_of(value, value.__module__, None)

        self.assertNotIn("paddle.signal", sys.modules)
        early = {}
        for module in MODULES:
            # `vars` would load all that the module can give.
            loaded = object.__getattribute__(importlib.import_module(module), "__dict__")
            held = list(loaded.values())
            early |= {
                each: name(each) for each in held if hasattr(each, "__code__") and each not in early
            }
        for module in MODULES:
            list(callables_of(module))
            vars(sys.modules[module])
        changed = [(was, name(each)) for each, was in early.items() if was and was != name(each)]
        self.assertEqual(changed, [])

    def test_a_name_does_not_depend_on_the_defining_file(self):
        function = paddle.nn.functional.relu
        home, function.__module__ = function.__module__, "_elsewhere"
        self.addCleanup(setattr, function, "__module__", home)
        found = _public_names.name_of(function, "_elsewhere", None)
        self.assertEqual(found, "paddle.nn.functional.relu")

    def test_all_of_the_api_goes_by_names_that_paddle_has(self):
        found = {}
        for module in MODULES:
            for title, value in callables_of(module):
                found[title] = _constructs.name_of(value)
                for name, method in methods_of(value) if isinstance(value, type) else ():
                    found[f"{title}.{name}"] = name_in_constructs(method, value)
        self.assertGreater(len(found), 1000)
        names = {name for name in found.values() if not str(name).startswith("list.")}  # of `Size`
        self.assertEqual(
            {at for at in found if found[at] in names and not is_paddles(found[at] or "")}, set()
        )


class Rules(unittest.TestCase):
    def test_each_name_in_a_rule_is_one_that_constructs_use(self):
        rules = _constructs.with_rules()
        called = words_in([each.partition("(")[0] for each in rules if "(" in each])
        wrong = []
        for name in filter(is_dotted_name, words_in(rules) - UNPUBLISHED):
            is_attribute = name not in called
            name = name.removesuffix(".__call__")
            try:
                value, owner = resolve(name)
            except (AttributeError, ImportError):
                # One that only instances have, or that a probe has given them.
                value = owner = resolve(name.rpartition(".")[0]) if is_attribute else None
                if value is None or isinstance(value[0], type(paddle)):
                    wrong.append(name)
                continue
            if is_attribute and (isinstance(owner, type) or not isinstance(value, type)):
                continue
            if name_in_constructs(value, owner) != name and value is not paddle.Tensor:
                wrong.append(name)
        self.assertEqual(sorted(wrong), [])

    def test_each_parameter_in_a_rule_is_one_that_the_function_has(self):
        found = [PARAMETER.fullmatch(each) for each in _constructs.with_rules()]
        named = {each.groups() for each in found if each and each[1] != "*"}
        named = {each for each in named if not each[1].endswith(("__call__", ".forward"))}
        self.assertGreater(len(named), 100)
        codes = {name: getattr(resolve(name)[0], "__code__", None) for _, name in named}
        wrong = {
            (parameter, name)
            for parameter, name in named
            if codes[name] and parameter not in codes[name].co_varnames
        }
        self.assertEqual(wrong, set())

    def test_each_other_word_in_a_rule_is_one_that_constructs_use(self):
        sys.path.append(PROBES)
        import cases
        import probes

        samples = [f"_ = {each} is {each}\n_ = {each} is 1" for each in probes.EVERY]
        samples += [f"return {each}" for each in probes.MADE_HERE]
        samples += ["_ = x @ mask", "_ = zip(*map(list, [two]))"]
        forms = [
            f for f in probes.alternatives(probes.WITH_ONE) if "np." not in f and "copy" not in f
        ]
        samples += probes.valid(
            f.format(each) for f in forms for each in ("d.items()", "rich", "span")
        )
        seen, output = set(), io.StringIO()
        for case in [*cases.read(os.path.join(PROBES, "probes.txt")), *samples]:
            OpcodeExecutorCache().clear()
            _constructs.take()
            with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
                cases.run(probes.with_guard(case), captures=True)
            seen |= words_in(_constructs.take())
        seen |= {word.partition(".")[0] for word in seen} | set(vars(builtins))
        rules = _constructs.with_rules()
        words = words_in(each for each in rules if not OF_ARGUMENTS.match(each))
        self.assertEqual(UNPUBLISHED - seen, set())
        words = {word.partition(".")[0] for word in words if not is_dotted_name(word)}
        self.assertEqual({word for word in words - seen if not word.startswith("__")}, set())


if __name__ == "__main__":
    unittest.main()
