"""The families that are loaded on first use. The values are PyTorch's."""

import math
import unittest

import sotto
import torch
from torch import distributions as D
from torch import fft, linalg, special
from torch.testing import assert_close

NAMES = {"torch": torch, "T": torch.tensor, "D": D, "L": linalg, "fft": fft, "special": special}
NAMES |= {"inf": math.inf, "nan": math.nan}
ROWS = [[3.0, 1.0, 2.0], [0.5, 4.0, 4.0]]

# With `x` holding ROWS, `m` its first two columns, and `i` holding [2, 0, 1, 2].
VALUES = {
    "x.diagonal(1)": [1.0, 4.0],
    "i[:2].diag(-1)": [[0, 0, 0], [2, 0, 0], [0, 0, 0]],
    "(x * 1j).trace()": 7j,
    "x.unfold(1, 2, 1)[1]": [[0.5, 4.0], [4.0, 4.0]],
    "x.rot90()": [[2.0, 4.0], [1.0, 4.0], [3.0, 0.5]],
    "torch.tril_indices(2, 3)": [[0, 1, 1], [0, 0, 1]],
    "x.tensor_split(T([1]), 1)[1]": [[1.0, 2.0], [4.0, 4.0]],
    "torch.dstack([i, i])[0, :2]": [[2, 2], [0, 0]],
    "torch.block_diag(i[:2], x[0, 0])": [[2.0, 0.0, 0.0], [0.0, 0.0, 3.0]],
    "torch.tensordot(x, x, ([1], [1]))": [[14.0, 13.5], [13.5, 32.25]],
    "x.cross(x.flip(0))": [[-4.0, -11.0, 11.5], [4.0, 11.0, -11.5]],
    "torch.cdist(x, x, 1)": [[0.0, 7.5], [7.5, 0.0]],
    "(x[0] / 4).erfinv()": [0.81342, 0.22531, 0.47694],
    "x[0].double().mul(6).erfc().log().float()": [-327.46, -38.378, -147.06],
    "special.ndtri(x[0] * 1e-30)": [-11.369, -11.464, -11.404],
    "special.log_ndtr(x[0] * -9)": [-368.72, -43.628, -165.81],
    "i.xlogy(i)": [1.3863, 0.0, 0.0, 1.3863],
    "i.logit(0.1)": [2.1972, -2.1972, 2.1972, 2.1972],
    "3 << i": [12, 3, 6, 12],
    "(1 / i).nan_to_num(0, 7)": [0.5, 7.0, 1.0, 0.5],
    "T([inf]).hypot(T(nan))": [math.inf],
    "x.frexp().exponent.long()": [[2, 1, 2], [0, 3, 3]],
    "i.median()": 1,
    "x.median(1).indices": [2, 1],
    "T([1, nan, 0]).median(0).indices": 1,
    "T([1, nan, 0]).nanmedian()": 0.0,
    "x.quantile(T([0.25, 1]), 1)": [[1.5, 2.25], [3.0, 4.0]],
    "i.mode().values": 2,
    "i.cummax(0).indices": [0, 0, 0, 3],
    "x.kthvalue(2).values": [2.0, 4.0],
    "i.diff(prepend=i[:1])": [0, -2, 1, 1],
    "i.view(2, 2).unique(return_inverse=True)[1]": [[2, 0], [1, 2]],
    "i.bincount(minlength=4)": [1, 1, 2, 0],
    "x.histc(3)": [2.0, 1.0, 3.0],
    "torch.bucketize(x, T([1, 4]), right=True)": [[1, 1, 1], [0, 2, 2]],
    "torch.isin(i, 2)": [True, False, False, True],
    "torch.hann_window(4)": [0.0, 0.5, 1.0, 0.5],
    "x.flatten().stft(4, 2, return_complex=True)[1]": [-1 + 0j, 1 - 0.5j, -2 + 3.5j, -3.5j],
    "x.flatten().stft(4, return_complex=True).istft(4, length=6)": [3.0, 1.0, 2.0, 0.5, 4.0, 4.0],
    "fft.rfft(i)": [5 + 0j, 1 + 2j, 1 + 0j],
    "fft.irfft2(fft.rfft2(x), (2, 3))": [[3.0, 1.0, 2.0], [0.5, 4.0, 4.0]],
    "fft.fftshift(fft.fftfreq(4))": [-0.5, -0.25, 0.0, 0.25],
    "torch.view_as_complex(m.contiguous()).conj()": [3 - 1j, 0.5 - 4j],
    "m.inverse()": [[0.34783, -0.086957], [-0.043478, 0.26087]],
    "L.solve(m, x[:, 2])": [0.34783, 0.95652],
    "L.solve_triangular(m, m, upper=True, left=False)": [[1.0, 0.0], [0.16667, 0.95833]],
    "L.cholesky_ex(m.flip(0)).info.long()": 2,
    "m.logdet()": 2.4423,
    "x.svd().S": [6.2785, 2.6135],
    "L.eigvalsh(m, 'U')": [2.382, 4.618],
    "L.norm(x, 1)": 6.0,
    "L.matrix_rank(x, atol=3.0)": 1,
    "L.lstsq(x.T, x[0]).solution": [1.0, 0.0],
    "x.cov()": [[1.0, -1.75], [-1.75, 4.0833]],
    "D.Normal(x[0], 2).log_prob(x[1])": [-2.3933, -2.7371, -2.1121],
    "D.Categorical(x).entropy()": [1.0114, 0.87609],
    "D.Bernoulli(logits=x[0]).log_prob(T(0.0))": [-3.0486, -1.3133, -2.1269],
    "D.Beta(x[0], x[1]).log_prob(T(0.25))": [-2.6933, 0.52325, 0.74639],
    "D.MultivariateNormal(m, x @ x.T).log_prob(m[0])": [-4.6357, -5.62],
    "D.Independent(D.Uniform(0, x), 1).entropy()": [1.7918, 2.0794],
    "D.TransformedDistribution(D.Normal(m, 1), D.TanhTransform()).log_prob(T(0.5))[0]": [
        -3.6342,
        -0.73282,
    ],
    "D.kl_divergence(D.Normal(x[0], 1), D.Normal(0, x[1]))": [18.807, 0.94879, 1.0425],
    "D.kl_divergence(D.Categorical(x[0]), D.Categorical(x))": [0.0, 0.78209],
}

# The gradient of the sum, by `x`.
GRADIENTS = {
    "x.clamp(max=3).median()": [[0.0, 0.0, 1.0], [0.0, 0.0, 0.0]],
    "x.fmax(T(4.0))": [[0.0, 0.0, 0.0], [0.0, 0.5, 0.5]],
    "x.diagonal_scatter(x[0, :2] * 3)": [[3.0, 4.0, 1.0], [1.0, 0.0, 1.0]],
    "x[0].diag_embed()": [[1.0, 1.0, 1.0], [0.0, 0.0, 0.0]],
    "torch.cdist(x, x)": [[1.1396, -1.3675, -0.91168], [-1.1396, 1.3675, 0.91168]],
    "(x * 1j).exp().real": [[-0.14112, -0.84147, -0.9093], [-0.47943, 0.7568, 0.7568]],
    "m.det()": [[4.0, -0.5, 0.0], [-1.0, 3.0, 0.0]],
    "x.logcumsumexp(1)": [[2.546, 0.20923, 0.24473], [1.0442, 1.4633, 0.49256]],
}

FAULTS = {
    RuntimeError: """x.diagonal(0, 1, 1); x.hsplit(2); x.kthvalue(4); x.quantile(2); x.gcd(x)
        (-i).bincount(); (x > 1).median(); x[0].stft(2); fft.fft(x, 0); L.inv(x); L.inv(m.half())
        torch.poisson(-x); torch.view_as_complex(x); (x * 1j).sign(); x.cov(fweights=x[0])""",
    linalg.LinAlgError: "L.inv(m * 0); L.cholesky(-m); L.cholesky(m * nan); L.svd(m * nan)",
    IndexError: "x.cummax(2); x[:0].median(0); x.rot90(1, (0, 2))",
    TypeError: "x.imag; fft.rfft(x * 1j); x.fmax(1)",
    ValueError: """D.Normal(0, -x); D.Bernoulli(); D.Categorical(x).log_prob(T(3))
        D.Normal(x, 1).log_prob(m); D.MultivariateNormal(m[0], m)""",
}

# Each takes a matrix of three columns, whose number of rows will vary.
SYMBOLIC = """x.diagonal(); x[:, 0].diag(); x.unfold(0, 2, 1); x.tensor_split(2); x.kron(x)
    torch.hstack([x, x]); torch.cdist(x, x); x.erfinv(); x.xlogy(x); x.argmax(1) << 1; x.median()
    x.quantile(0.3, 0); x.cummax(0); x.diff(dim=0); x.histc(4); torch.bucketize(x, x[0].sort()[0])
    torch.hann_window(len(x)); fft.irfft(fft.rfft(x, dim=0), len(x), 0); L.norm(x, dim=0)
    torch.view_as_real(torch.polar(x, x) * 2j).flatten(1); L.cholesky(x.T @ x); L.pinv(x)
    D.Normal(x, 1).log_prob(x); D.Categorical(logits=x).sample(); D.Beta(x, 2).rsample()
    D.MultivariateNormal(x, torch.eye(3)).entropy()
    D.kl_divergence(D.Normal(x, 1), D.Normal(0, 2))"""


def function_of(expression):
    """It is its own file, since translations at one place share a row."""
    code = compile(f"lambda x, m=None, i=None: {expression}", f"<{expression}>", "eval")
    return eval(code, dict(NAMES))


def evaluated(expression, x):
    return function_of(expression)(x, x[:, :2], torch.tensor([2, 0, 1, 2]))


def expressions(text):
    return [each.strip() for each in text.replace("\n", ";").split(";")]


class Functions(unittest.TestCase):
    def test_values_and_dtypes(self):
        for expression, values in VALUES.items():
            with self.subTest(expression):
                result = evaluated(expression, torch.tensor(ROWS))
                assert_close(result, torch.tensor(values), rtol=1e-4, atol=1e-6, equal_nan=True)

    def test_gradients(self):
        for expression, values in GRADIENTS.items():
            with self.subTest(expression):
                x = torch.tensor(ROWS, requires_grad=True)
                evaluated(expression, x).sum().backward()
                assert_close(x.grad, torch.tensor(values), rtol=1e-4, atol=1e-6)

    def test_faults(self):
        for error, text in FAULTS.items():
            for expression in expressions(text):
                with self.subTest(expression), self.assertRaises(error):
                    evaluated(expression, torch.tensor(ROWS))

    def test_views_share_their_elements(self):
        x, z = torch.zeros(2, 2), torch.zeros(2, dtype=torch.complex64)
        x.diagonal().fill_(1), x.tensor_split(2)[1].add_(2), x.rot90(0).zero_()
        z.imag = torch.tensor([1.0, 2.0])
        torch.view_as_real(z)[0, 0] = 3
        self.assertEqual((x.tolist(), z.tolist()), ([[1, 0], [2, 3]], [3 + 1j, 2j]))

    def test_a_complex_tensor_hides_its_parts_and_promotes_by_them(self):
        z, wide = torch.ones(2, 3) * 1j, torch.ones((), dtype=torch.float64)
        self.assertEqual((z.size(), z.size(-1), z.numel()), ((2, 3), 3, 6))
        dtypes = [(z * wide).dtype, (z.real * (wide * 1j)).dtype, (z * wide[None]).dtype]
        self.assertEqual(dtypes, [torch.complex64, torch.complex64, torch.complex128])

    def test_the_parts_of_a_result_lie_side_by_side(self):
        pairs = torch.view_as_real(torch.tensor([1 + 2j, 3 + 4j]) * 2)
        self.assertEqual((pairs.stride(), pairs.view(-1).tolist()), ((2, 1), [2, 4, 6, 8]))

    def test_a_module_is_called_with_other_weights_and_keeps_its_own(self):
        layer, weight = torch.nn.Linear(1, 1, bias=False), torch.tensor([[3.0]], requires_grad=True)
        twice = torch.nn.Sequential(layer, torch.nn.Linear(1, 1, bias=False))
        own = twice[1].weight = layer.weight
        torch.func.functional_call(twice, {"1.weight": weight}, torch.ones(1)).backward()
        self.assertEqual(weight.grad.item(), 6)
        self.assertIs(layer.weight, own)

    def test_sizes_stay_symbolic_and_nothing_breaks(self):
        matrices = [torch.rand(rows, 3) + 0.1 for rows in range(5, 9)]
        for expression in expressions(SYMBOLIC):
            function = function_of(expression)
            with self.subTest(expression), sotto.no_breaks(), sotto.max_translations(2):
                for x in matrices:
                    torch.manual_seed(1)
                    captured = torch.compile(function)(x)
                    torch.manual_seed(1)
                    sotto.assert_same(captured, function(x))


class Draws(unittest.TestCase):
    def test_samples_have_the_moments_of_their_distribution(self):
        torch.manual_seed(0)
        x = torch.tensor([0.5, 2.0])
        families = [D.Normal, D.Laplace, D.Gumbel, D.Gamma, D.Beta]
        all_kinds = [family(x, 1.5) for family in families] + [D.Uniform(-x, x), D.Dirichlet(x)]
        all_kinds += [D.Exponential(x), D.Poisson(x), D.Bernoulli(logits=x), D.StudentT(x + 9)]
        all_kinds += [D.Binomial(9, logits=x), D.NegativeBinomial(x, 0.3), D.Multinomial(4, x)]
        all_kinds += [D.OneHotCategorical(x), D.MultivariateNormal(x, x.diag() + 0.4)]
        all_kinds.append(D.MixtureSameFamily(D.Categorical(x), D.Normal(x, x)))
        for each in all_kinds:
            with self.subTest(type(each).__name__):
                scores = (each.sample([3000]) - each.mean) / each.stddev
                self.assertLess(abs(scores.mean(0)).max(), 0.08)
                self.assertLess(abs(scores.var(0) - 1).max(), 0.25)

    def test_a_draw_of_gamma_moves_with_its_shape_as_the_mean_does(self):
        torch.manual_seed(0)
        shapes = torch.tensor([0.3, 1.0, 20.0], requires_grad=True)
        D.Gamma(shapes, 2.0).rsample([500]).mean(0).sum().backward()
        assert_close(shapes.grad, torch.full([3], 0.5), rtol=0.2, atol=0)

    def test_what_a_subclass_overrides_does_not_change_the_rest(self):
        class Squashed(D.Normal):
            def rsample(self, shape=()):
                return super().rsample(shape).tanh()

        class Summed(D.Uniform):
            def entropy(self):
                return super().entropy().sum()

        self.assertGreater(Squashed(50.0, 1.0).sample(), 40)
        assert_close(Summed(torch.zeros(2), 2).log_prob(torch.ones(2)).exp(), torch.full([2], 0.5))

    def test_a_generator_leaves_the_default_one_alone(self):
        state, rates = torch.get_rng_state(), torch.full([9], 30.0)
        first, second = [torch.poisson(rates, torch.Generator().manual_seed(2)) for _ in "ab"]
        self.assertTrue(first.equal(second) and state.equal(torch.get_rng_state()))


class AssertClose(unittest.TestCase):
    def test_each_dtype_has_its_tolerance(self):
        for dtype, near, far in (torch.float32, 1e-5, 2e-5), (torch.float64, 1e-7, 3e-7):
            one = torch.ones(2, dtype=dtype)
            assert_close({"a": [one + near]}, {"a": (one,)})
            self.assertRaises(AssertionError, assert_close, one + far, one)

    def test_dtypes_shapes_and_nans_count(self):
        one = torch.ones(2)
        for a, b in (one, one.double()), (one, one[None]), (one * math.nan,) * 2, ([one], []):
            self.assertRaises(AssertionError, assert_close, a, b)
        self.assertRaises(TypeError, assert_close, one, 1.0)

    def test_the_message_says_where(self):
        with self.assertRaisesRegex(AssertionError, r"(?s)1 / 2.*3.0 at index \(1,\).*item \[0\]"):
            assert_close([torch.tensor([1.0, 5.0])], [torch.tensor([1.0, 2.0])])
