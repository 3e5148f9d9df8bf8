"""What programs written for Paddle's own tracer expect of capture."""

import weakref

import numpy as np
import paddle
import sotto
from harness import CaptureCase, attempt, scenario
from paddle.jit.sot import psdb, symbolic_translate
from paddle.jit.sot.opcode_translator.executor.executor_cache import OpcodeExecutorCache
from paddle.jit.sot.utils import ENV_SOT_ALLOW_DYNAMIC_SHAPE, allow_dynamic_shape_guard
from paddle.jit.sot.utils.paddle_api_config import add_break_graph_apis


class SizesInTensors(CaptureCase):
    @scenario(translations=2)
    def test_a_size_taken_from_a_shape_tensor_stays_symbolic(wrap):
        def corner(x):
            rows, columns = paddle.shape(x)
            return x[: rows // 2, columns.astype("int32") % 3 :].reshape([-1]) * 2

        return [wrap(corner)(paddle.ones([rows, 4])) for rows in range(4, 9)]

    @scenario(translations=2)
    def test_a_shape_tensor_lists_its_sizes(wrap):
        def sizes(x):
            return (paddle.shape(x) * 2 - 1)[::-1].tolist()

        return [wrap(sizes)(paddle.ones([rows, 3])) for rows in range(2, 6)]

    @scenario()
    def test_writes_to_a_shape_tensor_are_seen(wrap):
        def sizes(x, n):
            shape = paddle.shape(x)
            before = int(shape[2])
            shape[::2] = n
            return before, shape.tolist()

        return [wrap(sizes)(paddle.ones([2, 3, 4]), n) for n in range(3)]

    @scenario(breaks=["tensor-value"])
    def test_an_element_from_outside_still_breaks(wrap):
        def size(x, extra):
            return int(paddle.shape(x)[0] + extra)

        return [wrap(size)(paddle.ones([2]), paddle.to_tensor(n)) for n in range(3)]

    @scenario(breaks=["tensor-value", "tensor-value"])
    def test_arithmetic_that_wraps_round_is_left_to_the_kernels(wrap):
        def double(n):
            narrow = int(paddle.full([], n, "int32") * 2)
            return narrow, int(paddle.full([], n, "int64") * 2**33)

        return [wrap(double)(n) for n in (1, 2, 2**30, 3)]

    @scenario(fallbacks=["kernel-fault"])
    def test_a_division_by_zero_is_left_to_the_kernels(wrap):
        def share(n):
            return int(12 // paddle.to_tensor(n))

        return [attempt(wrap(share), n) for n in (1, 2, 0, 3)]


class Fallback(CaptureCase):
    def test_the_functions_that_an_eager_frame_calls_are_captured(self):
        def inner(x):
            return x + 1, psdb.in_sot()

        def outer(x):
            psdb.fallback()
            seen = []
            for _ in range(3):
                with paddle.no_grad():
                    x, is_captured = inner(paddle.abs(x))
                seen += [is_captured, psdb.in_sot()]
            return x.item(), seen

        with sotto.record() as events:
            self.assertEqual(symbolic_translate(outer)(paddle.ones([])), (4, [True, False] * 3))
        self.assertEqual((events.translations, events.hits), (1, 2))

    def test_an_eager_frame_stays_so_in_its_handlers_and_its_caller_does_not(self):
        def fail():
            raise ValueError

        def middle():
            psdb.fallback()
            try:
                fail()
            except ValueError:
                return psdb.in_sot()

        self.assertEqual(symbolic_translate(lambda: (middle(), psdb.in_sot()))(), (False, True))


class BreakingFunctions(CaptureCase):
    def test_a_listed_function_breaks_traces_old_and_new(self):
        def listed(x):
            return x + 1

        captured = symbolic_translate(lambda x: listed(x * 2) * 2)
        captured(paddle.ones([]))
        add_break_graph_apis([listed])
        with sotto.record() as events:
            self.assertEqual(captured(paddle.ones([])).item(), 6)
        self.assertEqual(
            [(row.code, row.detail) for row in events.breaks], [("explicit", "listed")]
        )

    def test_a_native_function_cannot_be_listed(self):
        kind, message, _ = attempt(add_break_graph_apis, [len])
        self.assertEqual(kind, "NotImplementedError")
        self.assertIn("len", message)


class Switches(CaptureCase):
    def count_translations(self):
        captured = symbolic_translate(lambda x, n: x + n)
        with sotto.record() as events:
            for n in range(4):
                captured(paddle.ones([]), n)
        return events.translations

    def test_without_dynamic_shapes_each_number_is_translated(self):
        with allow_dynamic_shape_guard(False):
            self.assertFalse(ENV_SOT_ALLOW_DYNAMIC_SHAPE.get())
            self.assertEqual(self.count_translations(), 4)
        OpcodeExecutorCache().clear()
        self.assertEqual(self.count_translations(), 2)


class InputSpecs(CaptureCase):
    def test_an_unknown_size_is_minus_one(self):
        spec = paddle.static.InputSpec([None, 3], "int64", "ids")
        self.assertEqual(
            repr(spec),
            "InputSpec(shape=(-1, 3), dtype=paddle.int64, name=ids, stop_gradient=False)",
        )
        self.assertEqual(spec.unbatch().batch(2), paddle.static.InputSpec([2, 3], "int64", "ids"))
        self.assertRaises(ValueError, paddle.static.InputSpec, [1.5])

    def test_to_static_takes_them_and_follows_the_real_inputs(self):
        double = paddle.jit.to_static(input_spec=[paddle.static.InputSpec([None])])(lambda x: x * 2)
        self.assertEqual(double(paddle.ones([2])).tolist(), [2, 2])


class Arrays(CaptureCase):
    def test_a_branch_on_an_array_is_a_branch_of_the_function_that_has_it(self):
        @psdb.check_no_breakgraph
        def sign(a):
            return 1 if a > 0 else -1

        with sotto.record() as events:
            self.assertEqual([symbolic_translate(sign)(np.array([n])) for n in (2, -2)], [1, -1])
        self.assertEqual([row.code for row in events.breaks], ["tensor-branch"])


class Doubler:
    def __call__(self, x):
        return x * 2


class CalledInstances(CaptureCase):
    def test_a_second_instance_is_the_last_to_cause_a_miss(self):
        captured = symbolic_translate(lambda layer: layer(paddle.ones([])))
        with sotto.record() as events:
            for layer in [Doubler() for _ in range(5)]:
                captured(layer)
        self.assertEqual(events.translations, 2)
        self.assertEqual(
            [(miss.source, miss.was) for miss in events.misses],
            [("layer", "the first instance called")],
        )

    def test_the_cache_does_not_keep_one_alive(self):
        layer = Doubler()
        alive = weakref.ref(layer)
        symbolic_translate(lambda layer: layer(paddle.ones([])))(layer)
        del layer
        self.assertIsNone(alive())


class Names(CaptureCase):
    def test_a_name_first_asked_for_in_a_trace_lasts(self):
        name_of = symbolic_translate(lambda x: x.name)
        tensors = [paddle.ones([]) for _ in range(3)]
        names = [name_of(x) for x in tensors]
        self.assertEqual([x.name for x in tensors], names)
        self.assertEqual(len(set(names)), 3)


class Convolutions(CaptureCase):
    def test_each_stride_is_translated(self):
        x, weight = paddle.ones([1, 1, 9]), paddle.ones([1, 1, 2])
        conv = symbolic_translate(lambda n: paddle.nn.functional.conv1d(x, weight, stride=n))
        with sotto.record() as events:
            self.assertEqual([conv(n).shape[2] for n in (1, 2, 3, 3)], [8, 4, 3, 3])
        self.assertEqual(events.translations, 3)
