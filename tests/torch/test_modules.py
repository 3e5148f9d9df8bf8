"""`Module`, its containers, hooks and state. All of this passes under PyTorch too."""

import copy
import pickle
import unittest
from collections import OrderedDict

import torch
from torch import nn
from torch.nn.utils import parametrize


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.scale = nn.Parameter(torch.full([1], 2.0))
        self.body = nn.Sequential(nn.Linear(2, 2), nn.BatchNorm1d(2))
        self.again = self.body[0]
        self.register_buffer("kept", torch.zeros(1))
        self.passing = nn.Buffer(torch.ones(1), persistent=False)

    def forward(self, x, shift=0):
        return x * self.scale + shift


def names(pairs):
    return [name for name, _ in pairs]


class MemberTest(unittest.TestCase):
    def test_a_shared_member_is_listed_once_but_saved_under_each_name(self):
        net = Net()
        own = ["scale", "body.0.weight", "body.0.bias", "body.1.weight", "body.1.bias"]
        self.assertEqual(names(net.named_parameters()), own)
        self.assertEqual(names(net.named_modules()), ["", "body", "body.0", "body.1"])
        self.assertEqual(names(net.named_buffers(recurse=False)), ["kept", "passing"])
        self.assertEqual(list(net.state_dict())[:2], ["scale", "kept"])
        self.assertEqual(list(net.state_dict())[-2:], ["again.weight", "again.bias"])

    def test_a_member_keeps_its_kind(self):
        net = Net()
        for name, value in ("scale", torch.ones(1)), ("body", 1), ("kept", 1.0):
            self.assertRaises(TypeError, setattr, net, name, value)
        net.scale, net.kept, net.body = None, nn.Parameter(torch.ones(1)), None
        self.assertEqual(names(net.named_parameters(recurse=False)), ["kept"])
        self.assertEqual(names(net.named_buffers()), ["passing"])
        self.assertRaises(KeyError, net.add_module, "a.b", nn.ReLU())
        self.assertRaises(KeyError, net.register_buffer, "forward", None)
        self.assertRaises(AttributeError, setattr, Net.__new__(Net), "a", nn.ReLU())

    def test_a_subclass_may_use_common_private_names(self):
        class Tapped(nn.Conv1d):
            def __init__(self):
                super().__init__(1, 1, 1)
                self._hooks, self._rank = [], 4

        self.assertEqual(Tapped()(torch.ones(1, 3)).shape, (1, 3))

    def test_a_conversion_keeps_parameters_and_their_gradients(self):
        net = Net()
        scale = net.scale
        net(torch.ones(2)).sum().backward()
        net.to("cpu", torch.float64)
        self.assertIs(net.scale, scale)
        self.assertEqual({scale.dtype, scale.grad.dtype, net.kept.dtype}, {torch.float64})
        self.assertEqual(net.body[1].num_batches_tracked.dtype, torch.int64)
        self.assertRaises(TypeError, net.to, torch.int32)
        net.zero_grad(set_to_none=False)
        self.assertEqual(scale.grad.tolist(), [0])

    def test_a_copy_has_its_own_tensors_with_the_same_ties(self):
        net = Net()
        for twin in copy.deepcopy(net), pickle.loads(pickle.dumps(net)):
            self.assertIs(twin.again, twin.body[0])
            self.assertIsInstance(twin.scale, nn.Parameter)
            nn.init.zeros_(twin.scale)
            twin.passing.zero_()
            self.assertEqual((net.scale.item(), net.passing.item()), (2, 1))
            self.assertEqual(list(twin.state_dict()), list(net.state_dict()))

    def test_train_reaches_a_subclass_that_overrides_it(self):
        class Frozen(nn.Dropout):
            def train(self, mode=True):
                return super().train(False)

        self.assertFalse(nn.Sequential(Frozen()).train()[0].training)

    def test_containers(self):
        a, b, c = nn.ReLU(), nn.Tanh(), nn.ELU()
        named = nn.Sequential(OrderedDict(a=a, b=b, c=c))
        self.assertEqual(names(named[1:].named_children()), ["b", "c"])
        del named[0]
        self.assertEqual(list(named.named_children()), [("0", b), ("1", c)])
        self.assertEqual(list(nn.Sequential(a) * 2 + named), [a, a, b, c])
        listed = nn.ModuleList([a, c])
        listed.insert(1, b)
        self.assertEqual((listed.pop(-1), list(listed)), (c, [a, b]))
        self.assertRaises(IndexError, lambda: listed[2])
        self.assertEqual(list(nn.ModuleDict({"z": a, "y": b})), ["z", "y"])
        self.assertEqual(list(nn.ParameterDict({"z": torch.ones(1), "y": None})), ["y", "z"])
        self.assertIsInstance(nn.ParameterList([torch.ones(1)])[-1], nn.Parameter)
        self.assertEqual(repr(nn.ModuleList([a, a])), "ModuleList(\n  (0-1): 2 x ReLU()\n)")

    def test_a_tabled_module_checks_its_arguments_and_reads_them_on_each_call(self):
        self.assertRaises(TypeError, nn.GELU, inplace=True)
        self.assertRaises(TypeError, nn.MaxPool2d)
        self.assertRaises(TypeError, nn.ELU, 1.0, alpha=2.0)
        leaky = nn.LeakyReLU(0.5)
        leaky.negative_slope = 2
        self.assertEqual(leaky(torch.tensor(-1.0)), -2)

        class Summed(nn.MSELoss):
            def __init__(self):
                super().__init__(size_average=False)
                self.reduce = False

        self.assertEqual(Summed()(torch.ones(3), torch.zeros(3)).tolist(), 3)


class HookTest(unittest.TestCase):
    def test_hooks_change_arguments_and_results_until_they_are_removed(self):
        net, x = Net(), torch.ones(1)
        with (
            net.register_forward_pre_hook(lambda m, a, k: (a, {"shift": 5}), with_kwargs=True),
            net.register_forward_hook(lambda m, a, result: result + 1),
            net.register_forward_hook(lambda m, a, result: -result, prepend=True),
        ):
            self.assertEqual(net(x), -6)
        self.assertEqual(net(x), 2)

    def test_global_hooks_come_first(self):
        net, seen = Net(), []
        net.register_forward_pre_hook(lambda m, a: seen.append("own"))
        with nn.modules.module.register_module_forward_pre_hook(lambda m, a: seen.append("all")):
            net(torch.ones(1))
            nn.ReLU()(torch.ones(1))
        net(torch.ones(1))
        self.assertEqual(seen, ["all", "own", "all", "own"])

    def test_a_hook_may_ask_to_run_after_a_failure(self):
        net, seen = Net(), []
        net.register_forward_hook(lambda m, a, result: seen.append("usual"))
        net.register_forward_hook(lambda m, a, result: seen.append(result), always_call=True)
        self.assertRaises(TypeError, net)
        self.assertEqual(seen, [None])


class StateTest(unittest.TestCase):
    def test_loading_reports_keys_and_refuses_other_shapes(self):
        net = Net()
        state = net.state_dict() | {"body.0.other": 1, "more.deep": 1}
        del state["kept"]
        missing, unexpected = net.load_state_dict(state, strict=False)
        self.assertEqual((missing, unexpected), (["kept"], ["more.deep", "body.0.other"]))
        self.assertRaisesRegex(RuntimeError, "Missing key", net.load_state_dict, state)
        with self.assertRaisesRegex(RuntimeError, "size mismatch"):
            net.load_state_dict({"scale": torch.ones(2)}, strict=False)

    def test_loading_copies_unless_it_is_to_assign(self):
        net, given = Net(), {"scale": torch.tensor([7.0], dtype=torch.float64)}
        scale = net.scale
        net.load_state_dict(given, strict=False)
        self.assertEqual((net.scale is scale, scale.item(), scale.dtype), (True, 7, torch.float32))
        net.load_state_dict(given, strict=False, assign=True)
        given["scale"] += 1
        self.assertEqual((net.scale.item(), net.scale.requires_grad), (8, True))

    def test_only_an_old_state_may_lack_the_count_of_batches(self):
        norm = nn.BatchNorm1d(1)
        state = norm.state_dict()
        del state["num_batches_tracked"]
        self.assertEqual(norm.load_state_dict(state, False)[0], ["num_batches_tracked"])
        self.assertEqual(repr(norm.load_state_dict(dict(state))), "<All keys matched successfully>")

    def test_hooks_and_extra_state(self):
        class Counting(nn.Module):
            def get_extra_state(self):
                return 3

            def set_extra_state(self, state):
                self.count = state

        net = nn.Sequential(Counting())
        net.register_state_dict_post_hook(lambda m, state, *_: state.update(note=1))
        net[0]._register_load_state_dict_pre_hook(
            lambda s, p, *_: s.update({p + "_extra_state": 4})
        )
        net.register_load_state_dict_post_hook(lambda m, keys: keys.unexpected_keys.clear())
        self.assertEqual(dict(net.state_dict()), {"0._extra_state": 3, "note": 1})
        net.load_state_dict(net.state_dict())
        self.assertEqual(net[0].count, 4)


class WeightTest(unittest.TestCase):
    def test_first_values_have_the_usual_spread(self):
        torch.manual_seed(0)
        init = nn.init
        for values, std in [
            (nn.Linear(100, 40).weight, 0.1 / 3**0.5),
            (nn.ConvTranspose1d(40, 25, 4).weight, 0.1 / 3**0.5),
            (nn.GRUCell(40, 25).weight_ih, 0.2 / 3**0.5),
            (nn.Embedding(100, 40).weight, 1),
            (init.kaiming_normal_(torch.empty(50, 80), mode="fan_out"), 0.2),
            (init.xavier_uniform_(torch.empty(20, 180), 3), 0.3),
            (init.trunc_normal_(torch.empty(4000), 0, 2, -2, 2), 1.079),
        ]:
            self.assertAlmostEqual(values.std().item() / std, 1, delta=0.05)
        rows = init.orthogonal_(torch.empty(2, 5), 2)
        torch.testing.assert_close(rows @ rows.T, 4 * torch.eye(2))

    def test_a_parametrization_is_computed_on_each_read(self):
        class Doubled(nn.Module):
            def forward(self, x):
                return 2 * x

            def right_inverse(self, x):
                return x / 2

        layer = parametrize.register_parametrization(nn.Linear(1, 1), "bias", Doubled())
        layer.bias = torch.tensor([6.0])
        self.assertEqual(layer.state_dict()["parametrizations.bias.original"], 3)
        self.assertEqual(copy.deepcopy(layer)(torch.zeros(1)), 6)
        with parametrize.cached():
            self.assertIs(layer.bias, layer.bias)
        parametrize.remove_parametrizations(layer, "bias")
        self.assertEqual((type(layer), layer.bias.item()), (nn.Linear, 6))

    def test_weight_norm_has_two_forms_that_share_a_state(self):
        from torch.nn.utils.weight_norm import WeightNorm

        old = nn.utils.weight_norm(nn.Linear(2, 1, bias=False))
        self.assertIsInstance(*old._forward_pre_hooks.values(), WeightNorm)
        state = {"weight_g": torch.tensor([[10.0]]), "weight_v": torch.tensor([[3.0, 4]])}
        for layer in old, nn.utils.parametrizations.weight_norm(nn.Linear(2, 1, bias=False)):
            layer.load_state_dict(state)
            self.assertEqual(layer(torch.eye(2)).tolist(), [[6], [8]])

    def test_spectral_norm_bounds_the_greatest_singular_value(self):
        for normed in nn.utils.spectral_norm, nn.utils.parametrizations.spectral_norm:
            layer = nn.Linear(2, 2, bias=False)
            layer.weight.data = torch.tensor([[4.0, 0], [0, 1]])
            result = normed(layer, n_power_iterations=12)(torch.ones(2))
            torch.testing.assert_close(result, torch.tensor([1, 0.25]))

    def test_a_lazy_module_takes_its_size_from_an_input_or_a_state(self):
        def lazy():
            return nn.Sequential(nn.LazyConv1d(2, 3), nn.LazyBatchNorm1d(), nn.LazyLinear(1))

        net, twin, x = lazy(), lazy().double(), torch.rand(2, 4, 5)
        weight = net[0].weight
        self.assertRaises(ValueError, lambda: weight.numel())
        self.assertTrue(nn.parameter.is_lazy(weight))
        result = net(x)
        self.assertEqual([type(each) for each in net], [nn.Conv1d, nn.BatchNorm1d, nn.Linear])
        self.assertEqual((type(weight), weight.shape), (nn.Parameter, (2, 4, 3)))
        twin.load_state_dict(net.state_dict())
        torch.testing.assert_close(twin(x.double()).float(), result)
