"""The constructs that traced code is reduced to, and the rules that Paddle's runs gave for them."""

import collections
import dataclasses
import functools
import unittest

import _constructs
import numpy as np
import paddle
from paddle import nn
from paddle.jit.sot import symbolic_translate
from paddle.nn import functional as F

x = paddle.ones([2, 2])


def constructs(function, *calls):
    captured = symbolic_translate(function)
    _constructs.take()
    for arguments in calls or [()]:
        captured(*arguments)
    return list(_constructs.take())


def reasons(function, *calls):
    found = {_constructs.reason_against(each) for each in constructs(function, *calls)}
    return found - {""}


class Plain:
    def __init__(self, value=1):
        self.value = value

    @property
    def ordered(self):
        return sorted([self.value, 0])


@dataclasses.dataclass
class Record:
    value: object


class Constructs(unittest.TestCase):
    def test_operators_name_the_kinds_of_their_operands(self):
        array = np.ones(2)
        self.assertEqual(constructs(lambda: x + 1 > x), ["Tensor + number", "Tensor > Tensor"])
        self.assertEqual(constructs(lambda: (array * 2, None)[1])[0], "ndarray * number")

    def test_a_container_says_whether_it_holds_a_tensor(self):
        self.assertEqual(constructs(lambda: not [[x]]), ["not list of Tensor"])
        self.assertEqual(constructs(lambda: not [1]), ["not list"])

    def test_an_int_is_symbolic_once_it_has_changed(self):
        found = constructs(lambda n: x * n, [2], [3])
        self.assertEqual(found, ["Tensor * number", "Tensor * symbolic int"])

    def test_a_float_that_changes_is_still_a_number(self):
        self.assertEqual(constructs(lambda r: x * r, [0.5], [0.25]), ["Tensor * number"])

    def test_a_function_and_a_method_of_one_name_are_apart(self):
        found = constructs(lambda: paddle.exp(x).exp())
        self.assertLessEqual({"paddle.exp(..)", "Tensor.exp(..)"}, set(found))

    def test_each_operand_of_a_variadic_builtin_stands_alone(self):
        found = constructs(lambda: len(list(zip([1], (2,), range(3)))))  # noqa: B905
        self.assertLessEqual({"zip(.., list)", "zip(.., tuple)", "zip(.., range)"}, set(found))

    def test_calls_are_followed_through_wrappers_and_containers(self):
        soft = functools.partial(F.softmax, axis=0)
        chain = nn.Sequential(nn.Sequential(nn.Tanh()))
        self.assertIn("paddle.nn.functional.softmax(..)", constructs(lambda: soft(x)))
        self.assertEqual(constructs(lambda: chain(x)), ["paddle.nn.Tanh.__call__(..)"])

    def test_a_method_goes_by_the_most_basic_public_class_that_has_it(self):
        class Wide(nn.Conv2D):
            def forward(self, image):
                return super().forward(image), self.eval()

        layer, image = Wide(1, 1, 1), paddle.ones([1, 1, 2, 2])
        found = set(constructs(lambda: layer(image)))
        self.assertLessEqual({"paddle.nn.Conv2D.forward(..)", "paddle.nn.Layer.eval(..)"}, found)

    def test_a_layer_that_is_captured_directly_goes_by_its_class(self):
        self.assertEqual(constructs(nn.ReLU().forward, [x]), ["capture paddle.nn.ReLU"])

    def test_a_wrapper_goes_by_its_decorator(self):
        quiet = paddle.no_grad()(lambda: x)
        self.assertEqual(constructs(lambda: quiet()), ["call a function under @paddle.no_grad"])

    def test_a_function_keeps_its_name_when_the_program_replaces_it(self):
        original = F.silu
        self.addCleanup(setattr, F, "silu", original)
        F.silu = lambda t: original(t)
        self.assertIn("paddle.nn.functional.silu(..)", constructs(lambda: F.silu(x)))

    def test_the_inside_of_a_property_is_not_simulated(self):
        plain = Plain()
        self.assertEqual(constructs(lambda: len(plain.ordered)), ["object.<property>", "len(list)"])

    def test_a_container_that_holds_itself_is_described(self):
        def build():
            items = []
            items.append(items)
            return items, not items

        self.assertIn("keep new list", constructs(build))


def unknowns(function, *calls):
    return [it for it in constructs(function, *calls) if _constructs.reason_against(it) is None]


GROWING = [paddle.ones([2, 4, 4])], [paddle.ones([3, 4, 4])]


class Unknowns(unittest.TestCase):
    def test_a_kind_of_argument_that_was_never_measured_is_unknown(self):
        self.assertEqual(unknowns(lambda: x.clip(0.5, 1)), [])
        found = unknowns(lambda: x.clip(True, 2))
        self.assertEqual(found, ["given True as min to Tensor.clip"])

    def test_a_bool_or_a_string_goes_by_its_value_unless_that_is_the_default(self):
        found = constructs(lambda: F.mse_loss(x, x, "mean", name="a") + F.mse_loss(x, x, "sum"))
        chosen = [each for each in found if "'" in each]
        self.assertEqual(chosen, ["given 'sum' as reduction to paddle.nn.functional.mse_loss"])

    def test_a_layers_settings_count_as_its_arguments(self):
        layer = nn.Conv1D(4, 4, 3, padding=1, padding_mode="reflect").eval()
        found = {
            it.removesuffix(" to paddle.nn.Conv1D.__call__")
            for it in constructs(lambda t: layer(t), GROWING[0])
        }
        self.assertLessEqual({"given 'reflect' as padding_mode", "given False as training"}, found)

    def test_what_a_partial_has_bound_counts_as_given(self):
        summed, scaled = (
            functools.partial(F.mse_loss, reduction="sum"),
            functools.partial(paddle.multiply, x),
        )
        found = constructs(lambda: summed(x, x))
        self.assertIn("given 'sum' as reduction to paddle.nn.functional.mse_loss", found)
        self.assertEqual(unknowns(lambda: summed(x, x)), [])
        self.assertEqual(
            unknowns(lambda: scaled(x)), ["given a hidden value as x to paddle.multiply"]
        )

    def test_an_open_axis_counts_in_a_list_too(self):
        found = constructs(lambda t: paddle.concat([t, t], dim=1), *GROWING)
        self.assertIn(
            "given a varying size on another axis of x and another to paddle.concat", found
        )

    def test_a_size_that_the_rules_do_not_vouch_for_may_go_only_to_ops(self):
        def summed(t, axis):
            return t.sum(axis)

        axes = [[*call, axis] for call, axis in zip(GROWING, (1, 2), strict=True)]
        self.assertEqual(unknowns(lambda t, a: t * summed(t, a).shape[1], *axes), [])
        found = unknowns(lambda t, a: t * int(summed(t, a).shape[1]), *axes)
        self.assertEqual(found, ["this use of a size, after Tensor.sum"])

    def test_the_users_code_inside_one_of_paddles_layers_is_unknown(self):
        class Cell(nn.GRUCell):
            def forward(self, inputs, states=None):
                return inputs, inputs

        layer = nn.RNN(Cell(4, 4))
        found = unknowns(lambda t: layer(t), GROWING[0])
        self.assertIn("your own code inside paddle.nn.RNN.__call__", found)

    def test_a_mask_that_is_always_empty_still_leaves_an_axis_open(self):
        found = reasons(lambda t: t[t[:, 0] > 5].cumsum(), [x])
        self.assertEqual(found, {"InnerError"})

    def test_a_method_goes_by_the_name_that_the_program_calls(self):
        layer = nn.Linear(2, 2)
        found = set(constructs(lambda: (x.size(0), layer.__getattr__("bias"))))
        self.assertLessEqual({"Tensor.size(..)", "paddle.nn.Layer.__getattr__(..)"}, found)


class Rules(unittest.TestCase):
    def test_a_new_object_may_be_used_but_not_kept(self):
        self.assertEqual(reasons(lambda: x * Plain(2).value), set())
        self.assertEqual(reasons(lambda: [Plain(2)]), {"FallbackError"})
        self.assertEqual(reasons(lambda: Record(x + 1)), set())

    def test_a_return_in_a_loop_matters_only_in_the_outermost_frame(self):
        def first():
            for each in (1, 2):
                if each == 3:
                    return None
            return x + 1

        self.assertEqual(reasons(first), {"FallbackError"})
        self.assertEqual(reasons(lambda: first()), set())

    def test_a_number_can_be_formatted_until_it_changes(self):
        self.assertEqual(reasons(lambda n: f"{n}", [2]), set())
        self.assertEqual(reasons(lambda n: f"{n}", [2], [3]), {"FallbackError"})

    def test_rows_can_be_unpacked_until_their_number_changes(self):
        self.assertEqual(reasons(lambda t: [row for row in t], [x]), set())
        found = reasons(lambda t: [row for row in t], [x], [paddle.ones([3, 2])])
        self.assertEqual(found, {"DataDependencyDynamicShapeBreak"})

    def test_a_generator_of_the_library_is_judged_by_what_iterating_does(self):
        layer = nn.Linear(2, 2)
        found = reasons(lambda: [name for name, _ in layer.named_parameters()])
        self.assertEqual(found, {"BuiltinFunctionBreak"})

    def test_a_ufunc_is_judged_by_its_name_and_operands(self):
        array = np.ones(2, "float32")
        self.assertEqual(reasons(lambda: np.add(array, array)), set())
        self.assertEqual(reasons(lambda: np.maximum(array, array)), {"UnsupportedNumPyAPIBreak"})

    def test_a_product_with_a_mask_does_not_count_against_other_products(self):
        mask = x > 0
        self.assertEqual(reasons(lambda: x @ x), set())
        self.assertEqual(reasons(lambda: x @ mask), {"InnerError"})

    def test_a_function_that_always_failed_fails_on_new_operands_too(self):
        self.assertEqual(_constructs.reason_against("sorted(never seen)"), "BuiltinFunctionBreak")

    def test_a_function_that_passed_is_unknown_on_new_operands(self):
        chain = collections.ChainMap({})
        self.assertEqual(_constructs.reason_against("len(list)"), "")
        self.assertEqual(reasons(lambda: len(chain)), {None})


if __name__ == "__main__":
    unittest.main()
