"""`paddle.linalg`. Literal values are Paddle 3.3.1's; the rest follow from the definitions."""

import math
import unittest

import _tensor
import paddle
from paddle import linalg as L
from paddle import to_tensor
from paddle.jit.sot.opcode_translator.executor.executor_cache import OpcodeExecutorCache

REAL, COMPLEX = "float64", "complex128"
SHAPES = (3, 3), (2, 4, 3), (3, 4)


def wavy(*shape, dtype=REAL, seed=1):
    values = [
        2 * math.sin(seed + place * (place + seed) * 0.7) for place in range(math.prod(shape))
    ]
    x = to_tensor(values, REAL).reshape(shape)
    return paddle.complex(x, wavy(*shape, seed=seed + 5)) if dtype == COMPLEX else x.astype(dtype)


def star(x):
    return x.conj().mT


def gram(x):
    return x @ star(x) + paddle.eye(x.shape[-2], dtype=REAL)


def reals(results):
    results = results if isinstance(results, tuple) else [results]
    return paddle.concat([(x.as_real() if x.is_complex() else x).flatten() for x in results])


class Case(unittest.TestCase):
    def close(self, x, y, tolerance=1e-9):
        y = y if isinstance(y, paddle.Tensor) else to_tensor(y, x.dtype)
        self.assertEqual(x.shape, y.shape)
        self.assertTrue(((x - y).abs() <= tolerance * (1 + y.abs())).all(), (x, y))

    def each_matrix(self):
        return [wavy(*shape, dtype=dtype) for shape in SHAPES for dtype in (REAL, COMPLEX)]


class Values(Case):
    def test_factors_multiply_to_the_matrix(self):
        for x in self.each_matrix():
            self.close(paddle.matmul(*L.qr(x)), x)
            self.close(paddle.matmul(*L.qr(x, "complete")), x)
            p, lower, upper = L.lu_unpack(*L.lu(x))
            self.close(p @ lower @ upper, x)
            u, s, vh = L.svd(x)
            self.close(u * s[..., None, :] @ vh, x)
            self.close(L.svdvals(x), s)
            self.close(x @ L.pinv(x) @ x, x)
            square = gram(x)
            self.close(L.cholesky(square) @ L.cholesky(square, upper=True), square)
            for w, v in L.eigh(square), L.eigh(square.triu(), "U"), L.eig(square):
                self.close(v * w[..., None, :], square @ v)

    def test_signs_and_order_are_paddles_in_float32(self):
        x = wavy(3, 4, dtype="float32", seed=3)
        self.close(L.svd(x)[0][0], [-0.01186188, -0.85558218, 0.51753092], 1e-5)
        w, v = L.eig(to_tensor([[0.0, -2.0], [2.0, 0.0]]))
        self.close(w, [2j, -2j], 1e-6)
        self.close(v[0].abs(), [0.5**0.5] * 2, 1e-6)
        packed, pivots, info = L.lu(to_tensor([[1.0, 2.0], [2.0, 4.0]]), get_infos=True)
        self.assertEqual((packed.tolist(), pivots.tolist(), info), ([[2, 4], [0.5, 0]], [2, 2], 2))

    def test_systems_broadcast(self):
        for dtype in REAL, COMPLEX:
            a, b = wavy(2, 1, 3, 3, dtype=dtype), wavy(4, 3, 2, dtype=dtype, seed=2)
            whole = b.expand([2, 4, 3, 2])
            self.close(a @ L.solve(a, b), whole)
            self.close(a @ L.lu_solve(b, *L.lu(a)), whole)
            self.close(a.mT @ L.lu_solve(b, *L.lu(a), "T"), whole)
            self.close(a.tril().mT @ L.triangular_solve(a, b, False, True), whole)
            self.close(gram(a) @ L.cholesky_solve(b, L.cholesky(gram(a))), whole)

    def test_least_squares_returns_what_its_driver_would(self):
        x, y = to_tensor([[1.0, 2], [3, 5], [4, 4]]), to_tensor([[1.0], [2], [7]])
        expected = [[3.148148], [-1.419753]], [0.604938], 2, [8.357, 1.077]
        for result, wanted in zip(L.lstsq(x, y, driver="gelsd"), expected, strict=True):
            self.close(result, wanted, 1e-3)
        self.assertEqual([part.shape for part in L.lstsq(x, y)], [[2, 1], [0], [], [0]])
        self.assertEqual(L.lstsq(x * 0 + 1, y, driver="gelsd")[1].shape, [0])

    def test_numbers_that_describe_a_matrix(self):
        x = to_tensor([[0.0, -3.0], [4.0, 0.0]], REAL)
        self.close(L.slogdet(x[::-1]), [-1, math.log(12)])
        self.close(paddle.stack([L.norm(x, p, [0, 1]) for p in ("nuc", 2, -2)]), [7, 4, 3])
        self.close(paddle.stack([x.cond(), x.cond("fro")]), [4 / 3, 25 / 12])
        ranks = L.matrix_rank(x), L.matrix_rank(x, 3.5), L.matrix_rank(x, rtol=1.0)
        self.assertEqual([rank.item() for rank in ranks], [2, 1, 0])
        self.close(L.cov(x, fweights=to_tensor([1, 2])), [[3, 4], [4, 16 / 3]])
        self.close(L.corrcoef(x * to_tensor([[1.0], [-1.0]])), [[1, -1], [-1, 1]])

    def test_each_exponential_is_scaled_by_its_own_norm(self):
        turns = to_tensor([0.01, 50, math.inf], REAL)[:, None, None]
        result = L.matrix_exp(turns * to_tensor([[0, -1], [1, 0]], REAL))
        self.close(result[:2, 0], [[math.cos(t), -math.sin(t)] for t in (0.01, 50)], 1e-13)
        self.assertTrue(result[2].isnan().all())

    def test_reflections_are_applied_in_order(self):
        x, tau = to_tensor([[9.0, 9], [1, 9], [0, 1]]), to_tensor([1.0, 1.0])
        self.close(L.householder_product(x, tau), [[0, 0], [-1, 0], [0, -1]])
        self.close(x, [[1, 9], [1, 1], [0, 1]])
        self.close(L.ormqr(x, tau * 0, x[:2]), [[1, 9], [1, 1], [0, 0]])

    def test_a_low_rank_is_recovered(self):
        x = wavy(7, 2) @ wavy(2, 5, seed=2)
        for u, s, v in L.svd_lowrank(x, 2), L.svd_lowrank(x):
            self.close(u * s @ v.T, x)
        self.close(L.pca_lowrank(x, 2)[1], L.svdvals(x - x.mean(0))[:2])

    def test_empty_operands(self):
        for shape in (0, 0), (0, 2, 2), (2, 0, 0):
            x = paddle.zeros(shape)
            x.stop_gradient = False
            results = [x.inverse(), x.cholesky(), x.pinv(), x.lu()[0], L.matrix_exp(x), *x.qr()]
            results += [L.svd(x)[0], L.eigh(x)[1], x.eig()[1].real()]
            self.assertEqual({tuple(result.shape) for result in results}, {shape})
            sum(result.sum() for result in [*results, L.det(x)]).backward()
            self.close(L.det(x), paddle.ones(shape[:-2]))
        self.close(L.svd(paddle.zeros([0, 2]), True)[2], paddle.eye(2))

    def test_results_are_dense_and_their_own(self):
        u, s, vh = L.svd(wavy(3, 3))
        self.assertTrue(u.is_contiguous() and not _tensor.share_storage(u, vh))


class Failures(Case):
    def test_each_is_paddles_kind_of_error_eager_and_captured(self):
        good = gram(wavy(2, 3, 3))
        spoilt = {bad: good * to_tensor([1, bad], REAL)[:, None, None] for bad in (0, math.inf)}
        spoilt["nan"] = spoilt[math.inf] * 0 + good
        cases = [
            (L.cholesky, 0, ValueError, "positive definite"),
            (L.inv, 0, ValueError, "singular"),
        ]
        for bad in math.inf, "nan":
            iterating = L.svd, L.svdvals, L.eig, L.eigvals, L.pinv, L.matrix_rank, L.cond
            cases += [(function, bad, ValueError, "NaN") for function in iterating]
            cases += [(function, bad, RuntimeError, "NaN") for function in (L.eigh, L.eigvalsh)]
        for function, bad, kind, words in cases:
            OpcodeExecutorCache().clear()
            for called in function, paddle.jit.to_static(lambda x, f=function: f(x)):
                called(good)
                self.assertRaisesRegex(kind, words, called, spoilt[bad])

    def test_direct_methods_pass_a_nan_on(self):
        x = to_tensor([[1, math.nan], [math.nan, 2]])
        self.assertEqual(L.cholesky(x).isnan().tolist(), [[False, False], [True, True]])
        for result in x.inverse(), L.det(x), L.eigvalsh(x):
            self.assertTrue(result.isnan().all())

    def test_pivots_are_checked(self):
        unpack = paddle.jit.to_static(lambda x, y: L.lu_unpack(x, y))
        unpack(paddle.eye(2), to_tensor([1, 2], "int32"))
        for pivot in 0, 3, 2**30:
            pivots = to_tensor([pivot, 2], "int32")
            self.assertRaisesRegex(ValueError, "pivot", unpack, paddle.eye(2), pivots)

    def test_an_illegal_argument_to_lapack_is_an_exception(self):
        arguments = "L", -1, wavy(1, 1, 1), 1, paddle.zeros([1], "int32")
        self.assertRaisesRegex(ValueError, "argument 2", _tensor.lapack, "dpotrf_", 1, *arguments)


def projection(q):
    """It does not depend on the basis that the columns are."""
    return q @ star(q)


def rebuilt(x):
    u, s, vh = L.svd(x)
    return u @ vh, s, u.abs(), vh.abs()


ANY_SHAPE = {
    "qr": L.qr,
    "complete qr": lambda x: projection(L.qr(x, "complete")[0][..., 2:]),
    "lu": lambda x: L.lu_unpack(*L.lu(x))[1:],
    "svd": rebuilt,
    "full svd": lambda x: tuple(
        projection(q[..., 2:]) for q in (L.svd(x, True)[0], star(L.svd(x, True)[2]))
    ),
    "svdvals": L.svdvals,
    "pinv": L.pinv,
    "cholesky": lambda x: L.cholesky(gram(x), upper=True),
    "eigh": lambda x: (L.eigh(gram(x))[1].abs(), L.eigvalsh(gram(x), "U")),
    "eig": lambda x: (L.eig(x[..., :3, :3])[0], L.eig(x[..., :3, :3])[1].abs()),
    "solve": lambda x: L.solve(x[..., :3, :3], x[..., :3, 1:] ** 2),
    "triangular": lambda x: L.triangular_solve(x[..., :3, :3], x[..., :3, :], False, True, True),
    "lu_solve": lambda x: L.lu_solve(x[..., :3, :] ** 2, *L.lu(x[..., :3, :3]), "T"),
    "det": lambda x: (L.det(x[..., :3, :3]), L.slogdet(x[..., :3, :3])),
    "power": lambda x: L.matrix_power(x[..., :3, :3], 3),
    "exp": lambda x: L.matrix_exp((x + 0j)[..., :3, :3].real()),
    "householder": lambda x: L.householder_product(x[..., :2] * 1, x[..., 0, :2]),
}


class Gradients(Case):
    def gradient(self, function, x):
        if x.stop_gradient:
            x = x.detach()
            x.stop_gradient = False
        y = reals(function(x))
        return paddle.grad((y * wavy(*y.shape, seed=4)).sum(), x, create_graph=True)[0]

    def check_slope(self, function, x):
        step = wavy(*x.shape, dtype=COMPLEX if x.is_complex() else REAL, seed=7)
        change = reals(function(x + step * 1e-6)) - reals(function(x - step * 1e-6))
        expected = (change * wavy(*change.shape, seed=4)).sum() / 2e-6
        self.close((reals(self.gradient(function, x)) * reals(step)).sum(), expected, 1e-5)

    def test_first_and_second_derivatives_match_differences(self):
        for name, function in ANY_SHAPE.items():
            for x in self.each_matrix():
                with self.subTest(name, shape=x.shape, dtype=x.dtype):
                    self.check_slope(function, x)
                    self.check_slope(lambda x, f=function: self.gradient(f, x), x)

    def test_a_singular_determinant_has_its_cofactors(self):
        x = to_tensor([[[1.0, 2], [2, 4]], [[1, 0], [0, 1]]], stop_gradient=False)
        L.det(x).sum().backward()
        self.close(x.grad, [[[4, -2], [-2, 1]], [[1, 0], [0, 1]]], 1e-6)

    def test_repeated_values_matter_only_if_the_vectors_are_used(self):
        for function in L.svdvals, L.eigvalsh, lambda x: L.svd(x)[1], lambda x: L.eigh(x)[0]:
            x = paddle.eye(3)
            x.stop_gradient = False
            function(x).sum().backward()
            self.close(x.grad, paddle.eye(3))
