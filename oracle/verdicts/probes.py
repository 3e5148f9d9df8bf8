"""Generates the cases from which the rules are learnt. This runs under Sotto.

A probe should have one construct that no other probe shows to pass, so that it is clear what to
blame. Most combinations here are not valid Python, and are dropped by running them.
"""

import builtins
import itertools
import os
import re
import sys
from collections.abc import Iterable, Iterator
from typing import Any

import cases
import fixtures
import numpy as np
import paddle
import variations
import widening

NUMERIC = "i r n (n/2) x grid mask array scalar".split()
CONTAINERS = "ints xs two xt d xd group span pair".split()
COMMON = "i n s nil x dtype array scalar obj record colour Plain same net".split()
COMMON += CONTAINERS
# Sotto breaks where it advances an iterator from outside, so these are made in the function.
ITERATORS = """iter(ints) iter(xs) iter(two) iter(span) iter(d) iter(x) reversed(ints) reversed(two)
reversed(span) enumerate(ints) zip(ints,two) map(same,ints) filter(same,ints) produce() d.keys()
d.values() d.items() xd.values() xd.items() ordered.keys() ordered.values() ordered.items()
iter(layers)""".split()
EVERY = [
    name
    for name in fixtures.OPERANDS
    if name not in "y x3 x4 x5 image ids grid hollow d xd".split()
]
EVERY += "n (n/2) x.shape growing.shape ... Plain same obj.method int abs F.relu".split()
EVERY += [
    "math",
    "[two,two]",
    "[s,s]",
    "[n,i]",
    "(n,i)",
    "[obj,obj]",
    "(obj,obj)",
    "(two,two)",
    "{s:1}",
    "{s:x}",
    *ITERATORS,
]
MADE_HERE = """Plain() Record() Derived() Pair(1,2) Table() Row() Rich() (lambda:1) x.sum
ValueError(s) slice(i) slice(n) range(i) range(n) net.forward ints.append np.sqrt(r) nn.ReLU()
collections.OrderedDict() types.SimpleNamespace() functools.partial(same)""".split()

ARITHMETIC = "+ - * / // % ** @ << >> & | ^".split()

# `{0}` and `{1}` stand for operands. A probe goes through any iterator that it makes, since Paddle
# may accept one that it cannot advance.
WITH_ONE = r"""
_ = -{0} ; _ = +{0} ; _ = ~{0} ; _ = not {0} ; if {0}: pass ; _ = {0} or 1 ; _ = {0} is None
if {0} is None: pass ; for _ in {0}: pass ; _, _ = {0} ; _, _, _, _ = {0} ; _, *_ = {0}
_ = [*{0}] ; _ = {{**{0}}} ; _ = {{{0}: 1}} ; _ = {{{0}: 1 for _ in (1,)}} ; _ = f"{{({0})}}"
same(*{0}) ; same(**{0}) ; return {0} ; obj.value = {0} ; _ = Plain({0}) ; _ = Record({0})
_ = Derived({0}) ; _ = Pair({0}, 1) ; _ = ValueError({0}) ; _ = Failure({0}) ; _ = Colour({0})
_ = ({0}).value ; ({0}).value = 1 ; del ({0}).value ; _ = ({0}).__class__ ; _ = ({0}).__dict__
_ = ({0}).__name__ ; _ = ({0})() ; _ = ({0})(x) ; _ = isinstance({0}, int) ; _ = isinstance(i, {0})
_ = hasattr({0}, 'absent') ; _ = getattr({0}, 'absent', 1) ; _ = getattr({0}, 'value')
_ = getattr({0}, 'value', 1) ; _ = hasattr({0}, 'value') ; setattr({0}, 'value', 1)
delattr({0}, 'value') ; _ = sum({0}, x) ; _ = sum({0}, i) ; _ = sum({0}, []) ; _ = next({0}, 1)
_ = max({0}, {0}) ; _ = min({0}, {0}) ; _ = max({0}, key=same) ; _ = min({0}, key=same)
_ = max({0}, default=1) ; _ = sorted({0}, key=same) ; _ = sorted({0}, reverse=True)
for _ in iter({0}): pass ; for _ in reversed({0}): pass ; for _ in enumerate({0}): pass
for _ in enumerate({0}, 1): pass ; for _ in enumerate({0}, start=1): pass
for _ in zip({0}): pass ; for _ in map(same, {0}): pass ; for _ in filter(same, {0}): pass
for _ in range({0}): pass ; _ = functools.reduce(same, {0}) ; _ = functools.reduce(same, {0}, 1)
_ = dict.fromkeys({0}) ; _ = dict.fromkeys({0}, 1) ; _ = '{{}}'.format({0}) ; _ = s.join({0})
[1].extend({0}) ; [x].extend({0}) ; {{}}.update({0}) ; {{1: x}}.update({0}) ; _ = '%s' % {0}
_ = copy.copy({0}) ; _ = copy.deepcopy({0}) ; _ = typing.cast(int, {0}) ; _ = paddle.is_tensor({0})
return paddle.to_tensor({0}) ; return paddle.concat({0}) ; return x[{0}]
return x[{0}, :] ; return x[:{0}] ; _ = ints[:{0}] ; x[{0}] = 1 ; x[0] = {0} ; _ = slice({0})
_ = collections.OrderedDict({0}) ; _ = np.array({0}) ; _ = math.prod({0}) ; _ = np.prod({0})
"""
BUILTINS = """abs all any ascii bin bool bytes callable chr dict dir float format frozenset hash hex
id int len list max min next oct ord print repr round set sorted str sum tuple type vars""".split()

ARGUMENTS = """; i ; s ; x ; n ; ints ; two ; d ; group ; i, i ; s, s ; i, x ; s, x ; s, i
n, x ; s, nil ; nil ; s, i, i ; i, i, i ; xs[0] ; two, i"""
RECEIVERS = "i r s raw ints xs two xt d xd group span part pair ordered counts queue table row"
RECEIVERS += " x.shape array scalar error produce() dtype"
SYMBOLIC_ARGUMENTS = "n ; (n/2) ; n, i ;"
MODULE_ARGUMENTS = "; i ; r ; scalar ; t ; s ; ints ; i, i ; s, s ; x, x ; same"
MODULE_ARGUMENTS += " ; ints, two ; ints, i ; array ; array, array ; array, i ; x ; x, i ; i, i, i"
UFUNC_ARGUMENTS = "r ; n ; scalar ; array ; ints ; x.shape ; i, i ; n, i ; scalar, r ; array, array"
UFUNC_ARGUMENTS += " ; array, r ; r, array"
MODULES = "math operator itertools functools random time os.path re json inspect np np.random"

# Tried in order on each function of Paddle's, until one works.
API_ARGUMENTS = """
x ; v ; grid ; mask ; x, y ; grid, grid ; mask, mask ; x, 1 ; x, [1, 0] ; xs ; ids ; x, ids
[4, 4] ; 4 ; ; x, [16] ; x, [4, 4] ; x, v ; x, 'float64' ; x, y, y ; x, mask, 1.0 ; x, mask
x, 0, 1 ; x, grid, 1 ; x, grid ; x, ids, y ; x, 2, 1 ; x3, x3 ; x3, x3, x3 ; x, mask, y
mask, x, y ; [4, 4], 1.0 ; 0, 1, 4 ; 4, 4 ; x, 0, 1, 1 ; x, ids, 0, y ; x, ids, 0, 1.0
x, grid, y, 1 ; x, 0.5 ; x, [0], [0], [2] ; x, [0], [0], [2], [1] ; x, 0, [2, 2] ; x, [2], [1]
x, (ids,), y ; x, 1, grid, y ; x, 1, grid, y, 'sum' ; 'ij->ji', x ; [4], [4]
x, ids.unsqueeze(1), y ; ids.unsqueeze(1), x, [4, 4] ; ids, 4 ; grid, x ; x3 ; x4 ; x5 ; x3, 2
x4, 2 ; x5, 2 ; x4, x4[:, :, :1, :1] ; x5, x5 ; x4, x4 ; x4, [1, 1, 1, 1] ; x4, [8, 8] ; x4, v
x4, v, v, v, v ; x4, x4, x4 ; x, ids.unsqueeze(1) ; v, x ; x, x, x3 ; x4, x4[..., :2]
x3[:, :2, :3], [2, 4, 4, 4] ; x3, [3, 3], 2 ; x[:3, :3], y[:3, :3] ; 'float32' ; 'int32'
[4], 'float32' ; 'cpu' ; True ; x, ids, 0 ; x, 0, 0, 2 ; x, 4 ; t ; ids, v
"""
# For these, Sotto accepts something earlier in that list which is no way to call them.
PARTICULAR_ARGUMENTS = dict.fromkeys("broadcast_to expand tile reshape view".split(), "x, [4, 4]")
PARTICULAR_ARGUMENTS |= dict.fromkeys("empty ones zeros rand randn".split(), "[4, 4] ; ids")
PARTICULAR_ARGUMENTS["soft_margin_loss"] = "x, y"
LAYER_ARGUMENTS = (
    "; 4 ; 2 ; 4, 4 ; 4, 4, 1 ; 2, 4 ; [1, 1] ; [8, 8] ; 4, 2, 8 ; [3, 3], 2 ; 4, 4, 4"
)
LAYER_INPUTS = "x ; x3 ; x4 ; x5 ; x, y ; x, ids ; ids ; x3, x3 ; x, y, y"
LAYER_METHOD_ARGUMENTS = "; 0 ; 'a' ; same ; 'linear' ; 'a', linear ; 'a', x ; [4] ; linear"
OFTEN_DERIVED = r"Linear|Embedding|Conv.D\w*|\w*Norm\w*|\w*Pool.D|\w*ELU|ReLU6?|Dropout|Identity"
DATA = "name place type data grad is_leaf persistable stop_gradient".split()
# These would change the process for the probes that follow, or read and write files.
UNSAFE = "exit quit input sleep save load set_default_dtype set_grad_enabled disable_static".split()
UNSAFE += "fromfile getlines loadtxt savetxt savez savez_compressed tofile".split()
UNSAFE += """disable_compat disable_signal_handler enable_compat enable_static set_cuda_rng_state
set_default_device set_flags set_rng_state use_compat_guard""".split()


def alternatives(text: str) -> list[str]:
    return [each.strip() for line in text.strip().splitlines() for each in line.split(";")]


def is_valid(case: str) -> bool:
    try:
        cases.run(case, captures=False)
    except Exception:
        return False
    return True


def valid(candidates: Iterable[str], at_most: int = sys.maxsize) -> Iterator[str]:
    return itertools.islice(filter(is_valid, candidates), at_most)


def public(owner: Any) -> list[str]:
    return [name for name in dir(owner) if not name.startswith("_") and name not in UNSAFE]


def callables(owner: Any) -> list[str]:
    found = [name for name in public(owner) if name.islower()]
    return [name for name in found if callable(getattr(owner, name, None))]


def pairs(form: str, left: list[str], right: list[str]) -> Iterator[str]:
    return valid(form.format(a, b) for a in left for b in right)


def operators() -> Iterator[str]:
    operands = [*NUMERIC, *"s ints xs two xt d group rich pair x.shape".split()]
    for operator in ARITHMETIC:
        yield from pairs(f"_ = {{}} {operator} {{}}", operands, operands)
        yield from pairs(f"z = {{}}\nz {operator}= {{}}", operands, operands)
    for operator in ("<", "<=", ">", ">="):
        yield from pairs(f"_ = {{}} {operator} {{}}", operands, operands)
    for operator in ("==", "!="):
        yield from pairs(f"_ = {{}} {operator} {{}}", [*COMMON, "rich"], COMMON)
        yield from pairs(f"_ = {{}} {operator} {{}}", ["x.shape"], CONTAINERS)
        yield from pairs(f"_ = {{0}} {operator} {{1}}", ["int", "[n,i]", "error"], COMMON)
        yield from valid(f"_ = {each} {operator} {each}" for each in EVERY)
    yield from pairs("_ = {} is {}", [*COMMON, "int"], "i s x obj Plain int same dtype".split())
    yield from valid(f"_ = {each} is {each}" for each in EVERY)
    yield from pairs("_ = {} in {}", "i s x".split(), EVERY)
    yield from pairs(
        "_ = {} in {}",
        COMMON,
        [*CONTAINERS, "frozen", "{1, 2}", "[two]", "(two,)", "[obj]", "(obj,)"],
    )


def subscripts() -> Iterator[str]:
    keys = "i s n k 0:1 two".split()
    for form in ("_ = ({})[{}]", "({})[{}] = [1]", "({})[{}] = 1", "del ({})[{}]"):
        yield from pairs(form, [*EVERY, "d", "xd"], keys)
    for key in COMMON:
        made = f"store = {{{key}: 1}}\n"
        yield from valid(made + use.format(key) for use in ("_ = store[{}]", "store[{}] = 2"))
        yield from valid([f"_ = d.get({key})", f"_ = xd.get({key})"])


def single_operands() -> Iterator[str]:
    for form in alternatives(WITH_ONE) + [f"_ = {name}({{0}})" for name in BUILTINS]:
        yield from valid(form.format(each) for each in EVERY)
    for form in ("return {}", "obj.value = {}", "_ = ({}).value", "({}).value = 1", "_ = ({})()"):
        yield from valid(form.format(each) for each in MADE_HERE)
    yield from valid(f"def g(): yield from {each}\nfor _ in g(): pass" for each in EVERY)
    for name in BUILTINS:
        yield from valid([f"_ = {name}()"])
        yield from valid((f"for _ in map({name}, {each}): pass" for each in ("ints", "xs")), 1)
    for name in ("pow", "divmod", "round", "range", "max", "min", "int", "format"):
        yield from pairs(f"_ = {name}({{}}, {{}})", [*NUMERIC, "s"], [*NUMERIC, "s"])
    for name in public(builtins):
        if isinstance(getattr(builtins, name), type) and name[0].isupper():
            yield from valid([f"_ = {name}()"])


def used(text: str) -> list[str]:
    operands = fixtures.OPERANDS | fixtures.CHANGING
    return sorted({word for word in cases.words_in(text) if word in operands})


def evaluate(expression: str) -> Any:
    names = dict(vars(fixtures))
    names.update({name: eval(fixtures.OPERANDS[name], names) for name in used(expression)})
    return eval(expression, names)


def calls(callee: str, arguments: str, at_most: int = sys.maxsize) -> Iterator[str]:
    return valid((f"_ = {callee}({each})" for each in alternatives(arguments)), at_most)


def python_library() -> Iterator[str]:
    for receiver in RECEIVERS.split():
        is_thorough = receiver in "s ints xs two xt d xd".split()
        for name in public(evaluate(receiver)):
            yield from valid([f"_ = {receiver}.{name}"])
            yield from calls(f"{receiver}.{name}", ARGUMENTS, 12 if is_thorough else 3)
    for module in MODULES.split():
        for name in callables(evaluate(module)):
            at_most = {"math": 9, "operator": 6}.get(module, 2)
            arguments = SYMBOLIC_ARGUMENTS * (module == "math") + MODULE_ARGUMENTS
            for call in calls(f"{module}.{name}", arguments, at_most):
                yield call
                yield from valid([f"_ = next({call.removeprefix('_ = ')})"])
    for name in public(np):
        if isinstance(getattr(np, name, None), np.ufunc):
            yield from calls(f"np.{name}", UFUNC_ARGUMENTS)


def api_calls(name: str, form: str) -> Iterator[str]:
    """The first two calls that work, and then the first on each other family of dtypes."""
    tried = alternatives(PARTICULAR_ARGUMENTS.get(name, API_ARGUMENTS))
    yield from valid((form.format(*each.partition(", ")) for each in tried), 2)
    for other in ("grid", "mask"):
        retyped = [", ".join(retype(each, other)).partition(", ") for each in tried]
        yield from valid((form.format(*each) for each in retyped if each[0] == other), 1)


def retype(arguments: str, other: str) -> list[str]:
    return [other if each in ("x", "y") else each for each in arguments.split(", ")]


def paddle_functions() -> Iterator[str]:
    for name in list(paddle._api.deferred):
        getattr(paddle, name, None)
    for module in ("paddle", "paddle.linalg", "F"):
        for name in callables(evaluate(module)):
            yield from api_calls(name, f"return {module}.{name}({{0}}{{1}}{{2}})")
    for name in public(paddle.Tensor):
        yield from valid([f"_ = x.{name}", f"_ = (x + 1).{name}"], 2 if name in DATA else 1)
        if callable(getattr(paddle.Tensor, name)):
            yield from api_calls(name, f"return ({{0}}).{name}({{2}})")


def calling(layer: str, inputs: str) -> str:
    return f"m = {layer}\ndef f({', '.join(used(inputs))}): return m({inputs})"


def paddle_layers() -> Iterator[str]:
    for name in public(paddle.nn):
        made = [f"nn.{name}({each})" for each in alternatives(LAYER_ARGUMENTS) if name[0].isupper()]
        uses = [(layer, inputs) for layer in made for inputs in alternatives(LAYER_INPUTS)]
        for layer, inputs in uses:
            if is_valid(calling(layer, inputs)):
                yield calling(layer, inputs)
                derived = calling(layer.replace(f"nn.{name}", "Sub"), inputs)
                for body in ("pass", "def forward(self, *given): return super().forward(*given)"):
                    yield f"class Sub(nn.{name}):\n    {body}\n{derived}"
                yield f"_ = {layer}"
                yield f"f = {layer}\ntakes = '{inputs.replace(',', '')}'"
                break
    for receiver in "net linear chain layers named weights".split():
        for name in public(evaluate(receiver)):
            yield from valid([f"_ = {receiver}.{name}"])
            yield from calls(f"{receiver}.{name}", LAYER_METHOD_ARGUMENTS, 1)
            yield from valid([f"for _ in {receiver}.{name}(): pass"])


def written_ops() -> Iterator[str]:
    with open(os.path.join(os.path.dirname(__file__), "ops.txt")) as file:
        text = "".join(line for line in file if line.strip() and not line.startswith("#"))
    for call in alternatives(text):
        if both := re.fullmatch(r"@(\w+)\((\w+(?:\[.*?\])?)(?:, (.*))?\)", call):
            yield f"return paddle.{call[1:]}"
            yield f"return {both[2]}.{both[1]}({both[3] or ''})"
        else:
            yield calling(*call.split(" <- ")) if " <- " in call else f"return {call}"


def with_variations(found: Iterable[str]) -> Iterator[str]:
    for probe in found:
        yield probe
        yield from valid(variations.vary(probe))


def first_of_each(found: list[str]) -> Iterable[str]:
    """One call of each function, method and layer, but those that would write to a slice."""
    calls = [each for each in found if "return " in each and not re.search(r"^class |_\(", each)]
    return {
        re.sub(r"^return \(.*?\)", "", each).split("(")[0]: each for each in calls[::-1]
    }.values()


def with_guard(case: str) -> str:
    """A number is symbolic only once its guard has failed, and Paddle guards no unused value."""
    if "def f(" in case or case.startswith("return x"):
        return case
    tests = {"n": "if n: pass", "growing": "if len(growing): pass"}
    return "\n".join([*(tests[name] for name in used(case) if name in tests), case])


def generate() -> Iterator[tuple[str, bool]]:
    """Gives each probe, and whether it is wanted only for a construct that none before it has."""
    for family in (operators, subscripts, single_operands, python_library):
        yield from ((probe, False) for probe in family())
    ops = [*paddle_functions(), *paddle_layers()]
    samples = [*valid(written_ops()), *first_of_each(ops)]
    yield from ((probe, False) for probe in itertools.chain(ops, with_variations(samples)))
    derived = [each for each in ops if re.match(rf"class Sub\(nn\.({OFTEN_DERIVED})\)", each)]
    # These write to a copy, for a slice would be a view.
    writing = [re.sub(r"^return \((\w+)\)(\.\w+_\()", r"return (\1 + 0)\2", each) for each in ops]
    writing = list({each.split("(")[1]: each for each in writing[::-1] if " + 0)" in each}.values())
    for sample in samples + writing:
        yield from widening.widen(sample, evaluate, is_valid)
    for sample in derived:
        yield from (each for each in widening.widen(sample, evaluate, is_valid) if each[1])
