"""The library costs no translation of its own: one for the first size, and one for all others."""

import math

import _capture
import paddle
import sotto
from harness import CaptureCase
from paddle import nn
from paddle.jit.sot.opcode_translator.executor.executor_cache import OpcodeExecutorCache
from paddle.nn import functional as F
from paddle.static import InputSpec

SIZES = (5, 7, 1, 2, 3, 4, 6, 8, 12, 17)
ONE_SECOND = (6, 1, 5, 2)  # the symbolic trace itself meets the size 1


def image(n):
    return paddle.randn([2, 2, n, n + 3])


def sequences(n):
    return paddle.randn([3, n, 4])


def tensors_in(nest):
    return [nest] if isinstance(nest, paddle.Tensor) else [x for it in nest for x in tensors_in(it)]


def with_gradients(function, x, leaves):
    """Half of each seed is -0, which a needless sum would turn into 0."""
    x = x.detach()
    x.stop_gradient = False
    outputs = tensors_in(function(x * 1))
    roots = [y for y in outputs if not y.stop_gradient and y.is_floating_point()]
    seeds = [paddle.where(y > 0, y, paddle.full([], -0.0)).detach() for y in roots]
    return outputs, paddle.grad(roots, [x, *leaves], seeds) if roots else None


class SizeCase(CaptureCase):
    def setUp(self):
        super().setUp()
        self.addCleanup(_capture.set_checks_agreement, _capture.set_checks_agreement(True))

    def misses(self, function, inputs, run=lambda function, x: function(x), **options):
        OpcodeExecutorCache().clear()
        captured = paddle.jit.to_static(lambda x: function(x), **options)
        with sotto.record() as events:
            for x in inputs:
                sotto.assert_same(run(captured, x), run(function, x))
        self.assertEqual((events.breaks, events.fallbacks), ([], []))
        return [(miss.source, miss.was, miss.now) for miss in events.misses]

    def assert_generalizes(self, function, make, orders=(SIZES,)):
        leaves = function.parameters() if isinstance(function, nn.Layer) else []

        def run(called, x):
            return with_gradients(lambda x: called(x), x, leaves)

        for sizes in orders:
            misses = self.misses(lambda x: function(x * 2), map(make, sizes), run)
            self.assertEqual(len(misses), 1, misses)


class Functions(SizeCase):
    def check(self, make, **functions):
        for name, function in functions.items():
            with self.subTest(name):
                self.assert_generalizes(function, make)

    def test_windows(self):
        self.check(
            image,
            strided=nn.Conv2D(2, 3, 3, 2, 1),
            same=nn.Conv2D(2, 3, 3, 2, "SAME"),
            depthwise=nn.Conv2D(2, 2, 2, 2, "SAME", groups=2),
            transposed=nn.Conv2DTranspose(2, 3, 3, 2, 1),
            peaks=nn.MaxPool2D(3, 2, 1, ceil_mode=True),
            averages=nn.AvgPool2D(2, 2, ceil_mode=True),
            cell_averages=nn.AdaptiveAvgPool2D(3),
            cell_peaks=nn.AdaptiveMaxPool2D(2),
            padding=lambda x: F.pad(x, [0, -x.shape[3] % 4, 0, -x.shape[2] % 4]),
        )

    def test_interpolation(self):
        self.check(
            image,
            scaled=nn.Upsample(scale_factor=1.1, mode="bilinear"),
            sized=nn.Upsample([4, 4], mode="bilinear", align_corners=True),
        )

    def test_slices_and_rounded_sizes(self):
        def rounded(x):
            n = x.shape[1]
            sizes = [int(n * 0.25) + 1, math.ceil(n / 4), math.floor(n / 3) + 1, round(n / 2) + 1]
            return x.sum() * paddle.ones([*sizes, sum(divmod(n, 3))])

        self.check(
            sequences, ends=lambda x: (x[:, :4] * 2, x[:, -3:] * 2, x[:, ::-2] * 2), rounded=rounded
        )

    def test_factorisations(self):
        L = paddle.linalg

        def square(x):
            return x @ x.mT + paddle.eye(x.shape[1])

        for make in sequences, lambda n: paddle.randn([n, 3, 4]):
            self.check(
                make,
                cholesky=lambda x: L.cholesky_solve(x, L.cholesky(square(x))),
                lu=lambda x: L.lu_solve(x, *L.lu(square(x))),
                unpacked=lambda x: L.lu_unpack(*L.lu(x))[1] * 2,
                qr=lambda x: (L.qr(x), L.qr(x, "complete")),
                svd=lambda x: (L.svd(x), L.svd(x, True), L.norm(x, "nuc", [1, 2])),
                pinv=lambda x: (L.pinv(x), L.matrix_rank(x), L.cond(x)),
                eigh=lambda x: L.eigh(square(x)),
                eig=lambda x: L.eig(square(x))[0].real() * 2,
                det=lambda x: (L.det(square(x)), L.slogdet(square(x))),
                exp=lambda x: L.matrix_exp(square(x) / 9),
                cov=lambda x: L.corrcoef(x.reshape([-1, 2]), False),
            )

    def test_loops_over_an_axis(self):
        self.check(
            sequences,
            solve=lambda x: paddle.inverse(x @ x.mT + paddle.eye(x.shape[1])),
            cummax=lambda x: paddle.cummax(x, 1),
            logcumsumexp=lambda x: paddle.logcumsumexp(x, 1),
            search=lambda x: paddle.searchsorted(x[0, :, 0].sort(), x),
            quantile=lambda x: paddle.quantile(x, 0.5, 1),
            triangle=lambda x: paddle.tril_indices(x.shape[1], 3),
        )

    def test_a_broadcast_to_1_keeps_the_sign_of_a_zero_gradient(self):
        self.assert_generalizes(lambda x: x[:, :1] + x.detach(), sequences, [SIZES, ONE_SECOND])

    def test_a_convolution_that_learns_from_the_input_itself(self):
        patches = nn.Conv2D(2, 3, 2, 2)
        self.assertEqual(len(self.misses(patches, [paddle.randn([n, 2, 4, 4]) for n in SIZES])), 1)

    def test_a_tensor_whose_size_was_larger_serves_as_a_number(self):
        def filled(x):
            return paddle.ones([2]).tile([x]) if x.shape[0] == 1 else x

        self.misses(filled, [paddle.full([n], 2, "int64") for n in (3, 1)])

    def test_attention_with_a_batch_or_length_of_1(self):
        layer = nn.MultiHeadAttention(4, 2)
        for make in sequences, lambda n: paddle.randn([n, 3, 4]):
            self.assert_generalizes(layer, make, [SIZES, ONE_SECOND])


class Recurrence(SizeCase):
    def test_each_kind_of_layer_takes_any_length(self):
        layers = [
            nn.LSTM(4, 3, direction="bidirect"),
            nn.GRU(4, 3, 2),
            nn.SimpleRNN(4, 3, activation="relu"),
            nn.RNN(nn.GRUCell(4, 3), is_reverse=True),
        ]
        for layer in layers:
            with self.subTest(type(layer).__name__):
                self.assert_generalizes(layer, lambda n: sequences(n - 3 if n > 4 else n))

    def test_lengths_and_a_backward_pass_within_the_trace(self):
        layer, lengths = nn.LSTM(4, 3, direction="bidirect"), paddle.to_tensor([1, 3, 2])

        def step(x):
            return with_gradients(lambda x: layer(x, None, lengths), x, layer.parameters())

        self.assertEqual(len(self.misses(step, map(sequences, (3, 5, 4, 9)))), 1)

    def test_the_loop_has_the_values_and_two_derivatives_of_its_steps(self):
        cell = nn.LSTMCell(4, 3).to(dtype="float64")

        def stepped(x):
            states = None
            for row in x.unbind(1):
                _, states = cell(row, states)
            return states[1]

        def derivatives(function):
            y = function(x)
            first = paddle.grad((y * y).sum(), [x, cell.weight_hh], create_graph=True)
            return [y, *first, *paddle.grad((first[0] ** 2).sum(), [x, cell.weight_hh])]

        x = sequences(5).astype("float64")
        x.stop_gradient = False
        looped = derivatives(lambda x: nn.RNN(cell)(x)[1][1])
        for ours, theirs in zip(looped, derivatives(stepped), strict=True):
            self.assertLess((ours - theirs).abs().max().item(), 1e-12)

    def test_a_cell_with_a_hook_is_still_called(self):
        cell, calls = nn.GRUCell(4, 3), []
        cell.register_forward_pre_hook(lambda *_: calls.append(1))
        nn.RNN(cell)(sequences(5))
        self.assertEqual(len(calls), 5)


class Strides(SizeCase):
    def views(self):
        whole = paddle.randn([6, 8])
        return [whole[:3, :3].clone(), whole[:3, 1:4], whole[::2, ::3].T, whole[:3, :3].flip(0)]

    def test_an_input_may_have_any(self):
        for views in self.views(), self.views()[::-1], self.views()[1:]:
            self.assertEqual(self.misses(lambda x: x @ x + x.sum(0), views), [])

    def test_a_view_of_an_input_stays_one(self):
        captured = paddle.jit.to_static(lambda x: x[1])
        for x in self.views():
            captured(x)[0] = 7
            self.assertEqual(x[1, 0].item(), 7)

    def test_an_input_tells_the_truth_about_its_strides(self):
        self.assertNotEqual(self.misses(lambda x: x.is_contiguous(), self.views()), [])

    def test_reshape_gives_a_view_just_when_it_does_eagerly(self):
        def merged(x):
            return x.transpose([1, 0, 2]).reshape([-1, 4])

        def written_outside(function, x):
            x = x.clone()
            function(x)[0] = 7
            return x

        def written_inside(x):
            x = x * 1
            merged(x)[0] = 7
            return x

        for sizes in SIZES, ONE_SECOND:
            self.misses(merged, map(sequences, sizes), written_outside)
            self.misses(written_inside, map(sequences, sizes))
            self.misses(lambda x: merged(x * 1).is_contiguous(), map(sequences, sizes))


class Marks(SizeCase):
    def marked(self, dims):
        for n in SIZES:
            x = sequences(n)
            paddle.jit.marker.dynamic_dims(x, dims)
            yield x

    def test_a_marked_size_is_symbolic_at_once(self):
        self.assertEqual(self.misses(F.relu, self.marked(1)), [])
        self.assertEqual(self.misses(F.relu, self.marked([0, 1, 9])), [])
        self.assertEqual(len(self.misses(F.relu, self.marked(-2))), 1)  # as in Paddle

    def test_input_spec_counts_with_full_graph_alone(self):
        spec = [InputSpec([3, None, 4])]
        for full_graph, count in (True, 0), (False, 1):
            inputs = map(sequences, SIZES)
            misses = self.misses(F.relu, inputs, input_spec=spec, full_graph=full_graph)
            self.assertEqual(len(misses), count)

    def test_input_spec_may_be_nested_and_decorate_a_method(self):
        spec = InputSpec([3, -1, 4])

        class Model(nn.Layer):
            @paddle.jit.to_static(input_spec=[{"a": [spec]}, spec], full_graph=True)
            def forward(self, table, *rest):
                return table["a"][0].sum() + rest[0].sum()

        model = Model()
        with sotto.record() as events:
            for n in SIZES:
                model({"a": [sequences(n)]}, sequences(n + 1))
        self.assertEqual(events.translations, 1)


class Causes(SizeCase):
    def test_a_guard_on_a_computed_size_names_the_input(self):
        pool = nn.MaxPool2D(3, 2, 1)

        def branches(x):
            y = pool(pool(x))
            return y * 2 if y.shape[2] > 16 else y

        misses = self.misses(branches, map(image, (32, 64, 80)))
        self.assertEqual(misses, [("x.shape[2]", "32", "64"), ("x.shape[2]", "64", "80")])

    def test_the_users_own_expression_is_quoted(self):
        misses = self.misses(lambda x: x if x.shape[2] // 2 > 16 else -x, map(image, (8, 9, 80)))
        self.assertEqual(misses[1], ("(x.shape[2] // 2) > 16", "False", "True"))
