"""What every function of tensors owes to a trace."""

import math
import sys
import unittest

import _sotto
import _tensor
import paddle
import sotto
from paddle._api import deferred
from paddle.jit.sot import symbolic_translate

# Each takes a matrix of three columns, whose number of rows will vary.
SYMBOLIC = """
x.sum(0); x.mean(); x.var(0); x.std(); x.logsumexp(0); x.cumsum(0); x.prod(0); x.any(0)
x.argmax(0); x.sort(0, True); x.topk(2, 0); x.median(1); x.kthvalue(2, 0); x.nanmean(0)
x.diff(1, 0); x.flatten(); x.unsqueeze(1).squeeze(); x.t(); x.tile([2, 2]); x.flip(0)
x.roll(1, 0); x.view(-1); x.expand([2, -1, -1]); x.chunk(3, 1); x.split([1, -1])
paddle.stack([x, x]); paddle.vstack([x, x]); x.repeat_interleave(2, 0); x.unfold(0, 2, 1)
x.narrow(0, 1, 2); x.kron(x); x.rot90(); x.diagonal(); x.tril(); paddle.diag(x[:, 0])
paddle.eye(len(x)); paddle.arange(len(x)); paddle.zeros(len(x), 2)
paddle.linspace(0, 1, len(x)); paddle.meshgrid(x[:, 0], x[0]); paddle.full_like(x, len(x))
paddle.einsum("ij,kj->ik", x, x); x.inner(x); x.outer(x); x.norm(axis=0); paddle.cdist(x, x)
x.cross(x, 1); (x.T @ x + paddle.eye(3)).inverse(); x.clip(0, 1); x.erfinv()
x.masked_fill(x > 0, 1); x.take_along_axis(x.argsort(0), 0)
x.put_along_axis(x.argsort(0), x, 0); x.gather(x.argmax(0))
x.index_add(x.argmax(1), 1, x @ x.T); x.masked_scatter(x > 0, x); x.histogram(4)
x.clone().exp_(); paddle.bucketize(x, x[0].sort()); x.abs().multinomial(2)
paddle._C_ops.squared_l2_norm(x)
x.median(0); x.T.trace(); x.polygamma(1); x.i1e(); x.abs().gammainc(x.exp()); x.frexp()
x.nextafter(-x); x.argsort(0).astype("int8").lcm(x.argsort(1).astype("int8")); x.hsplit(3)
x.round().mode(0); x.nanmedian(0); x.nanquantile(0.3, 0); x.cumulative_trapezoid(x, None, 0)
x.renorm(2, 0, 0.5); x.reduce_as(x[0]); paddle.crop(x, [-1, 2], [1, 1]); paddle.pdist(x)
x[:, 0].combinations(3); x[:, 0].vander(); paddle.block_diag([x, x]); x.histogramdd(2)
x.put_along_axis(x.argsort(1), x, 0, "mul"); x.put_along_axis(x.argsort(1), x, 0, "amin")
x.select_scatter(x[0], 0, -1); x.diagonal_scatter(x[0]); paddle.hann_window(len(x))
paddle.poisson(x * 40); paddle.standard_gamma(x + 1); x.clone().cauchy_(); x.clone().cast_("int32")
x.clone().resize_([len(x), 2]); x.T.strides; paddle.range(len(x))
paddle.uniform(x.shape, seed=3) + paddle.rand([3]); paddle.compat.max(x, 0)
paddle.compat.sort(x, 0)
"""

DATA_DEPENDENT = {
    "x.nonzero()": "nonzero",
    "x.unique()": "unique",
    "x.masked_select(x > 0)": "masked_select",
    "x[x > 0]": "a mask as an index",
    "x.argmax(1).bincount()": "bincount",
    "x.repeat_interleave(x.argmax(1), 0)": "repeat_interleave",
}

# With `x` of shape [2, 3], and `ids` holding [0, 5].
FAULTS = [
    ("x + x.T", ValueError, r"add: .*\[2, 3\].*\[3, 2\]"),
    ("x.lerp(x.T, 0.5)", ValueError, r"^lerp: shapes \[3, 2\] and \[2, 3\]"),
    ("x @ x", ValueError, r"matmul: shapes \[2, 3\] and \[2, 3\]"),
    ("x.reshape([4])", ValueError, r"reshape: .*\[2, 3\].*\[4\]"),
    ("x.split(2, 1)", ValueError, r"split: a size of 3 .* 2"),
    ("paddle.stack([x, x.T])", ValueError, r"stack: shapes \[2, 3\] and \[3, 2\]"),
    ("paddle.einsum('ij,ij', x, x.T)", ValueError, r"einsum: shapes \[2, 3\] and \[3, 2\]"),
    ("paddle.einsum('ijk', x)", ValueError, r"einsum: 'ijk' .* rank 2"),
    ("paddle.einsum('ij->k', x)", ValueError, r"einsum: .*'ij->k'"),
    ("x.inverse()", ValueError, r"inverse: shape \[2, 3\]"),
    ("(x[:, :2] * 0).inverse()", ValueError, r"inverse: .* singular"),
    ("x.take_along_axis(ids, 0)", ValueError, r"take_along_axis: .*\[2\].*\[2, 3\]"),
    ("x.scatter(ids, x.T)", ValueError, r"scatter: \[3, 2\]"),
    ("x[0].add_(x)", ValueError, r"add_: .*\[2, 3\].*\[3\]"),
    ("x.roll([1, 2], 0)", ValueError, r"roll: \[1, 2\] and \[0\]"),
    ("(-x).multinomial(1)", ValueError, r"multinomial: a weight is negative"),
    ("x.sum(2)", ValueError, r"sum: axis 2 .* rank 2"),
    ("x.mean(2)", ValueError, r"mean: axis 2 .* rank 2"),
    ("x.var(2)", ValueError, r"var: axis 2 .* rank 2"),
    ("x.norm(axis=2)", ValueError, r"norm: axis 2 .* rank 2"),
    ("x.logsumexp(2)", ValueError, r"logsumexp: axis 2 .* rank 2"),
    ("x.any(2)", ValueError, r"any: axis 2 .* rank 2"),
    ("x.sort(2, True)", ValueError, r"sort: axis 2 .* rank 2"),
    ("x.median(-3)", ValueError, r"median: axis -3 .* rank 2"),
    ("paddle.stack([x, x], 3)", ValueError, r"stack: axis 3 .* rank 3"),
    ("x.diagonal(0, 1, -1)", ValueError, r"diagonal: axes 1 and -1"),
    ("x.T + ids", TypeError, r"add: dtypes float32 and int64"),
    ("x & x", TypeError, r"bit_and: .*float32"),
    ("ids.norm()", TypeError, r"norm: .*int64"),
    ("x.masked_select(x)", TypeError, r"masked_select: .*float32"),
    ("x[2]", IndexError, r"index 2 .* size 2"),
    ("x[2**32]", IndexError, r"index 4294967296 .* size 2"),
    ("x.gather(ids)", IndexError, r"gather: index 5 .* 2"),
    ("x.gather(ids * 2**32)", IndexError, r"gather: index 21474836480 .* 2"),
    ("x.scatter(ids, x)", IndexError, r"scatter: index 5 .* 2"),
    ("x.narrow(1, 2, 2)", IndexError, r"narrow: axis 1 of \[2, 3\]"),
]

REFUSALS = {
    "paddle.jit.load('model')": "paddle.jit.load",
    "paddle.utils.download.get_weights_path_from_url('weights')": "get_weights_path_from_url",
    "x[x.any()]": "mask of rank 0",
    "x.view('int32')": "view with a dtype",
    "x.to('gpu:0')": "device gpu:0",
}


def function_of(expression):
    """It is its own file, since breaks at one place share a row."""
    code = compile(f"lambda x, ids=None: {expression}", f"<{expression}>", "eval")
    return eval(code, {"math": math, "paddle": paddle})


def raised_by(function, *args):
    try:
        function(*args)
    except Exception as error:
        return error


class CaptureTest(unittest.TestCase):
    def test_sizes_stay_symbolic_and_nothing_breaks(self):
        matrices = [paddle.rand([rows, 3]) - 0.5 for rows in range(5, 9)]
        for expression in SYMBOLIC.strip().replace("\n", "; ").split("; "):
            function = function_of(expression)
            with self.subTest(expression):
                with sotto.record() as events:
                    for x in matrices:
                        paddle.seed(1)
                        captured = symbolic_translate(function)(x)
                        paddle.seed(1)
                        sotto.assert_same(captured, function(x))
                self.assertEqual((events.breaks, events.fallbacks), ([], []))
                self.assertLessEqual(events.translations, 2, events.misses)

    def breaks_of(self, expression, x):
        with sotto.record() as events:
            symbolic_translate(function_of(expression))(x)
        return [(row.code, row.detail) for row in events.breaks]

    def test_a_shape_that_depends_on_data_is_blamed_on_its_function(self):
        for expression, culprit in DATA_DEPENDENT.items():
            breaks = self.breaks_of(f"range(len({expression}))", paddle.rand([4, 3]))
            self.assertEqual(breaks, [("data-dependent-shape", culprit)])

    def test_reading_a_value_is_blamed_on_what_the_user_wrote(self):
        for reader in ("math.ceil", "math.floor", "chr", "int"):
            ((_, detail),) = self.breaks_of(f"{reader}(x)", paddle.to_tensor(65))
            self.assertIn(reader, detail)

    def test_a_miss_names_the_default_dtype(self):
        self.addCleanup(paddle.set_default_dtype, "float32")
        ones = symbolic_translate(lambda: paddle.ones([2]))
        with sotto.record() as events:
            ones()
            paddle.set_default_dtype("float64")
            ones()
        self.assertIn("the default dtype", events.misses[0].source)

    def test_a_fault_names_the_op_and_the_values_eager_and_captured(self):
        x, ids = paddle.ones([2, 3]), paddle.to_tensor([0, 5])
        for expression, kind, pattern in FAULTS:
            with self.subTest(expression):
                eager = raised_by(function_of(expression), x, ids)
                captured = raised_by(symbolic_translate(function_of(expression)), x, ids)
                self.assertIs(type(eager), kind)
                self.assertRegex(str(eager), pattern)
                self.assertEqual(repr(captured), repr(eager))

    def test_what_is_lacking_is_refused_by_name(self):
        for expression, name in REFUSALS.items():
            error = raised_by(function_of(expression), paddle.ones([2, 3]))
            self.assertTrue(_sotto.is_unsupported(error), expression)
            self.assertIn(name, str(error))


class LoadingTest(unittest.TestCase):
    def test_a_deferred_module_publishes_just_what_it_promised(self):
        for name, module in deferred.items():
            owner = paddle.Tensor if name in vars(paddle.Tensor) else paddle
            self.assertTrue(getattr(owner, name).__module__.startswith(module), name)
        for module in set(deferred.values()) - {"paddle.nn"}:
            for name, value in vars(sys.modules[module]).items():
                if (
                    getattr(value, "__module__", None) == module
                    and name in paddle._api._api.namespace
                ):
                    self.assertIn(name, deferred)

    def test_late_loading_keeps_what_a_program_has_put_there(self):
        self.addCleanup(setattr, paddle.Tensor, "hypot", paddle.hypot)
        paddle.Tensor.hypot = "mine"
        paddle._api.method(paddle.hypot)
        self.assertEqual(paddle.Tensor.hypot, "mine")


class BytesTest(unittest.TestCase):
    def test_elements_are_written_in_row_major_order(self):
        x = _tensor.from_bytes(b"\x01\x00\x02\x00\x03\x00\x04\x01", "int16").reshape([2, 2])
        self.assertEqual(x.tolist(), [[1, 2], [3, 260]])
        self.assertEqual(_tensor.to_bytes(x.T), b"\x01\x00\x03\x00\x02\x00\x04\x01")
        self.assertEqual(_tensor.to_bytes(_tensor.from_bytes(b"\x07", "bool")), b"\x01")
        self.assertRaisesRegex(ValueError, "3 bytes", _tensor.from_bytes, b"abc", "int16")
