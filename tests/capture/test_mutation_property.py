"""Whatever changes between two calls, the captured call does what the eager call does.

Each round builds a world twice from one seed, with a function made of random statements. One twin
is called eagerly and the other captured. Between calls, the same random change is made to both.
"""

import math
import random

import paddle
import sotto
from harness import CaptureCase, attempt
from paddle.jit.sot import symbolic_translate

ROUNDS, CALLS = 150, 12

WORLD = """
class Base:
    gain = 2
    def scale(self, v):
        return v * self.gain
class Thing(Base):
    pass
class Other(Base):
    gain = 7
class Slots:
    __slots__ = ("v",)
def helper(v, by=3, *, plus=1):
    return v * by + plus
def make_cell():
    held = 5
    def get():
        return held
    def put(v):
        nonlocal held
        held = v
    return get, put
get, put = make_cell()
level, kind, marker = 1, int, object()
a, b, s = Thing(), Thing(), Slots()
a.v, b.v, s.v = 1, 2, 3
xs, ys, table, other = [1, 2, 3], [4, 5], {"k": 1, "j": 2}, {"k": 3}
pair, seen, text = (1, 2), {1, 2}, "ab"
t, u = paddle.to_tensor([1.0, 2.0]), paddle.to_tensor([3.0, 4.0])
def state():
    attributes = [dict(vars(o)) for o in (a, b)], getattr(s, "v", None), Base.gain
    return attributes, level, get(), xs, ys, table, other, seen, t, u
"""
PARAMETERS = "a, b, s, xs, ys, table, other, pair, seen, text, t, u"

READS = [
    "a.v", "b.v", "s.v", "a.gain", "b.scale(2)", "getattr(a, 'extra', 0)", "Base.gain", "level",
    "get()", "helper(2)", "xs[0]", "xs[-1]", "ys[1]", "len(xs)", "sum(ys)", "table['k']",
    "table.get('new', 0)", "other['k']", "len(table)", "len(''.join(table))", "sum(pair)",
    "len(seen)", "(3 in seen)", "len(text)", "(a is b)", "(xs is ys)", "abs(-4)", "kind(2.5)",
    "isinstance(b, Thing)", "t.shape[0]", "(level > 2)", "(a.v < b.v)", "math.sqrt(abs(level))",
]  # fmt: skip

STATEMENTS = [
    "out.append({0} + {1})", "out.append({0} * {1} if {2} else -1)", "out.append(repr({0}))",
    "out.append(t * {0} + u)", "out.append((t.sum(), str(t.dtype)))", "out.append(list(table))",
    "a.v = {0}", "b.v = {0} + 1", "s.v = {0}", "level = {0}", "put({0})", "Base.gain = {0}",
    "xs.append({0})", "ys[0] = {0}", "xs.reverse()", "table['k'] = {0}", "other['new'] = {0}",
    "table.pop('j', None)", "seen.add({0} % 5)", "t.add_(u)", "out.append([xs, pair, a.v])",
]  # fmt: skip

VALUES = ["0", "1", "2", "3", "-4", "True", "1.0", "2.5", "-0.0", "2**70", "None"]

CHANGES = [
    "pass", "pass", "a.v = {}", "b.v = {}", "s.v = {}", "a.gain = {}", "a.extra = {}",
    "vars(a).pop('gain', None)", "Base.gain = {}", "Thing.gain = {}", "b.__class__ = Other",
    "Thing.scale = lambda self, v: {}", "level = {}", "put({})", "helper.__defaults__ = ({},)",
    "helper.__kwdefaults__['plus'] = {}", "helper = lambda v, *, plus=0: plus + {}",
    "abs = lambda v: {}",
    "xs[:1] = [{}]", "xs.append({})", "del xs[-1:]", "del ys[1:]", "table['k'] = {}",
    "table['new'] = {}", "table.pop('k', None)", "table = dict(reversed(table.items()))",
    "pair = ({}, 2)", "pair += ({},)", "seen.add(3)", "seen.clear()", "text += 'c'",
    "kind = float", "b = a", "b = Thing(); b.v = {}", "ys = xs", "ys = [6, {}]", "other = table",
    "other = dict(table)", "other = vars(a)", "u = t", "u = t[:]", "u = u + 1",
    "t = paddle.ones([3]); u = t * 2", "t = paddle.ones([5]); u = t * 3",
    "t = t.astype('float64'); u = u.astype('float64')", "t = paddle.arange(4.0)[::2]",
]  # fmt: skip


def random_function(rng):
    body = [
        rng.choice(STATEMENTS).format(*rng.choices(READS, k=3)) for _ in range(rng.randint(1, 5))
    ]
    lines = [f"def f(out, {PARAMETERS}):", "global level", *body]
    return "\n    ".join(lines)


def build_world(source, wrap):
    world = {"paddle": paddle, "math": math}
    exec(WORLD + source, world)
    world["f"] = wrap(world["f"])
    return world


def call(world):
    out = []
    outcome = attempt(world["f"], out, *eval(PARAMETERS, world))
    return outcome, out, world["state"]()


class Mutation(CaptureCase):
    def test_results_and_effects_equal_eager(self):
        with sotto.record() as events:
            for seed in range(ROUNDS):
                self.play(random.Random(seed))
        self.assertGreater(events.hits, ROUNDS * CALLS // 4)
        self.assertGreater(len(events.misses), ROUNDS)
        self.assertNotIn("unstable", [row.code for row in events.fallbacks])

    def play(self, rng):
        source = random_function(rng)
        eager, captured = build_world(source, lambda f: f), build_world(source, symbolic_translate)
        history = [source]
        for _ in range(CALLS):
            try:
                sotto.assert_same(call(captured), call(eager))
            except AssertionError as error:
                error.add_note("\n".join(history))
                raise
            history.append(rng.choice(CHANGES).format(rng.choice(VALUES)))
            exec(history[-1], eager)
            exec(history[-1], captured)
