"""What layers compute, and how they are captured. The numbers are PyTorch's."""

import copy
import math
import unittest

import sotto
import torch
import torch.nn.functional as F
from torch import nn
from torch.nn.utils import rnn

# Each has a checksum of its results and of the gradients of its operands.
CHECKSUMS = {
    "[F.relu(k), F.relu6(k), F.leaky_relu(k), F.hardtanh(k), F.hardswish(k)]": 516.8909,
    "[F.elu(k, 2.0), F.celu(k, 0.5), F.selu(k), F.softplus(k, 2, 5)]": 479.4610,
    "[F.softshrink(k, 1), F.hardshrink(k, 1), F.threshold(k, 1, 7)]": 201.5306,
    "[F.silu(x * 1, True), F.mish(x), F.logsigmoid(x), F.glu(x), F.softmin(t)]": 110.3957,
    "[F.gelu(x, approximate='tanh'), F.prelu(p, x[0]), torch.relu(x), x.relu()]": 2308.2458,
    "[F.linear(t, t[0], t[1, :, 0]), F.bilinear(x, x[:, :3], w[..., 0])]": -376.2135,
    "[F.embedding(i, x, 2), F.embedding(i, x, scale_grad_by_freq=True)]": -8.3842,
    "F.embedding_bag(i, x, T([0, 1, 1]), mode='max', padding_idx=0)": 21.5597,
    "F.conv2d(p, w[:, :2], x[0], (2, 1), (1, 2), 2, 2)": 765.0064,
    "[F.conv2d(p[0], w[..., :2], padding='same'), F.conv1d(t, t[..., :2])]": -1214.9114,
    "F.conv_transpose2d(p, w[:, :2], x[0], 2, (1, 3), 1, 2, 2)": 80.6875,
    "filled(nn.Conv2d(4, 2, (3, 2), 1, 'same', padding_mode='reflect'))(p)": 306.0217,
    "filled(nn.ConvTranspose2d(4, 2, 3, 2, 1))(p, (10, 11))": -185.5382,
    "F.fold(F.unfold(p, 3, 1, 1, 2), (5, 6), 3, 1, 1, 2)": 3349.3759,
    "[F.pad(p, (-1, 2, 1, 2), m) for m in ('constant', 'replicate', 'circular')]": 886.5728,
    "[F.max_pool2d(p, 2, 3, 1, 2, True, True), F.max_pool1d(t.detach(), 3)]": 292.6079,
    "[F.avg_pool2d(p, 3, 3, 1, True, c) for c in (False, True)]": -12.8287,
    "[F.adaptive_avg_pool2d(p, (None, 4)), F.adaptive_max_pool1d(t, 4, True)]": 452.0149,
    "F.lp_pool1d(t, 2, 4, 3, True)": 74.9589,
    "F.max_unpool2d(*F.max_pool2d(p, 2, return_indices=True), 2)": 81.6177,
    "[F.layer_norm(t, [5, 6], t[0], t[1]), F.rms_norm(t, [6]), F.group_norm(p, 2)]": 1547.9414,
    "tracked(nn.BatchNorm2d(4, momentum=None), p)": 524.2356,
    "tracked(nn.InstanceNorm2d(4, affine=True, track_running_stats=True), p)": 645.5238,
    "[F.local_response_norm(p, 2, 0.5), F.normalize(t, 1, -1), F.pdist(x)]": 709.9797,
    "F.cosine_similarity(x, x.cos(), 0, 1.2)": 10.3211,
    "[F.interpolate(p, None, 2.1), F.interpolate(t.detach(), None, 2.1)]": 74.5850,
    "[F.interpolate(p, (7, 4), mode=m) for m in ('nearest-exact', 'area')]": 308.8532,
    "[F.interpolate(p, (7, 1), None, 'bicubic', a) for a in (False, True)]": 50.9874,
    "F.interpolate(p, None, (1.1, 1.7), 'bilinear')": 299.1903,
    "F.interpolate(p, 3, mode='bilinear', antialias=True)": 63.8830,
    "[F.grid_sample(p, g, 'bicubic', m) for m in ('zeros', 'reflection')]": -1487.7188,
    "[F.grid_sample(p, g, m, 'border', True) for m in ('bilinear', 'nearest')]": 508.7138,
    "F.affine_grid(t[:, :2, :3], (2, 1, 1, 4), True)": 31.3882,
    "[F.pixel_shuffle(p[0], 2), F.channel_shuffle(p, 2)]": 1651.3961,
    "[F.mse_loss(x, x[0], False), F.smooth_l1_loss(x, -x, beta=0.7)]": 133.8071,
    "F.kl_div(x, x.exp(), reduction='batchmean')": 7.0000,
    "F.binary_cross_entropy(x.sigmoid(), x.cos().abs())": 9.9261,
    "nn.BCEWithLogitsLoss(pos_weight=T(2.0))(x, x.cos())": 6.7937,
    "F.cross_entropy(x.T, i, x[:, 0].detach().abs(), None, 2, label_smoothing=0.2)": 8.4759,
    "[F.cross_entropy(t, t.softmax(1)), F.nll_loss(x.T, i, reduce=False)]": 41.7981,
    "[F.margin_ranking_loss(k, k * 2, k * 0 + 1), F.multi_margin_loss(x.T, i, 2)]": 44.9284,
    "[nn.TripletMarginLoss(swap=True)(x, -x, x * x), F.poisson_nll_loss(x, x)]": 8.1816,
    "F.gaussian_nll_loss(x, -x, x[:, 0].abs(), True, 0.5)": 15.0542,
    "F.ctc_loss(t.permute(2, 0, 1), T([1, 2, 2, 0, 1]), (6, 5), (3, 2), 4)": 106.2074,
    "attend(p, p[:, :2], p[:, 2:], is_causal=True, enable_gqa=True)": 263.0764,
    "attend(x, x, x, T([[True, False, True], [False] * 3, [True] * 3]))": 32.1260,
    "filled(nn.MultiheadAttention(6, 2, 0, True, True, True))(t, t, t, t[..., 0].T)": 59.3364,
    "filled(nn.MultiheadAttention(6, 2, kdim=4, vdim=3))(t[0], x, x[:, :3])": 70.3581,
    "filled(nn.Transformer(6, 2, 1, 1, 4, 0.0, norm_first=True))(t, t[:1])": 45.4489,
    "encoded(t, T([[0, 0, 0, 1, 1], [0, 0, 0, 0, 1]]))": 8.3366,
    "encoded(t, T([[0, 1, 0, 1, 1], [0, 0, 0, 0, 1]]))": -0.2858,
    "filled(nn.GRU(6, 3, 2, False, True, bidirectional=True))(t)": 61.1032,
    "filled(nn.LSTM(6, 4, proj_size=2))(t[0])": 35.8791,
    "[filled(cell(4, 3))(x) for cell in (nn.RNNCell, nn.GRUCell, nn.LSTMCell)]": 57.9654,
    "filled(nn.LSTM(6, 2, bidirectional=True))(pack_sequence([t[0, :2], t[1]], False))": 119.2063,
    "pad_packed_sequence(pack_sequence([x, x[:1]]), True, 7.0, 4)": 100.7501,
}


def wave(*shape):
    places = torch.arange(1, math.prod(shape) + 1, dtype=torch.float64)
    return (places * places * 0.7).sin().reshape(shape) * 2


def filled(module):
    for seed, parameter in enumerate(module.double().parameters()):
        parameter.data = (wave(*parameter.shape) + seed).sin() / 2
    return module


def tracked(norm, x):
    return filled(norm)(x), norm(x * 2), norm.eval()(x), list(norm.buffers())


@torch.no_grad()
def encoded(x, padding):
    encoder = nn.TransformerEncoder(nn.TransformerEncoderLayer(6, 2, 4, batch_first=True), 1)
    return filled(encoder).eval()(x, src_key_padding_mask=padding.bool())


def total(value):
    if isinstance(value, (list, tuple)):
        return sum([total(part) * (place + 1) for place, part in enumerate(value)])
    return 0 if value is None else (value * wave(*value.shape)).sum() + sum(value.shape)


def checksum(text):
    operands = {"x": wave(3, 4), "t": wave(2, 5, 6), "p": wave(2, 4, 5, 6), "w": wave(4, 4, 3, 3)}
    operands |= {"g": wave(2, 3, 3, 2), "k": torch.tensor([-3.0, -1, 0, 1, 3, 6]).double()}
    names = {name: each.requires_grad_() for name, each in operands.items()}
    names |= {"i": torch.tensor([2, 0, 1, 2]), "attend": F.scaled_dot_product_attention}
    names |= {"F": F, "T": torch.tensor, "pack_sequence": rnn.pack_sequence}
    result = total(eval(text, globals() | names | {"pad_packed_sequence": rnn.pad_packed_sequence}))
    if result.requires_grad:
        result.backward()
    return (result + total([each.grad for each in operands.values()])).item()


class ValueTest(unittest.TestCase):
    def test_results_and_gradients(self):
        for text, expected in CHECKSUMS.items():
            with self.subTest(text):
                self.assertAlmostEqual(checksum(text), expected, delta=1e-4)

    def test_dropout_scales_what_it_keeps(self):
        torch.manual_seed(0)
        kept = F.dropout(torch.ones(2000), 0.75)
        self.assertEqual(set(kept.tolist()), {0, 4})
        self.assertAlmostEqual(kept.mean().item(), 1, delta=0.15)
        self.assertEqual(set(nn.Dropout2d()(torch.ones(8, 8, 3)).sum(2).flatten().tolist()), {0, 6})

    def test_small_chances_and_long_half_vectors_keep_their_digits(self):
        loss = F.binary_cross_entropy(torch.tensor(1e-10), torch.tensor(0.0))
        self.assertAlmostEqual(loss.item() * 1e10, 1, 5)
        long = torch.tensor([[300.0, 400]]).half()
        self.assertEqual(F.cosine_similarity(long, -long).item(), -1)

    def test_a_graph_convolution_may_be_given_a_dense_matrix(self):
        self.assertEqual(torch.spmm(torch.ones(1, 2), torch.ones(2, 1)).tolist(), [[2]])

    def test_no_tensor_is_volatile(self):
        self.assertIs(torch.ones(1).volatile, False)

    def test_misuse(self):
        x, classes = torch.ones(2, 3, 4), torch.tensor([0, 3])
        for error, call in [
            (RuntimeError, lambda: F.conv1d(x, torch.ones(1, 3, 5))),
            (RuntimeError, lambda: F.linear(x, x[0].double())),
            (RuntimeError, lambda: F.max_pool1d(x, 2, padding=2)),
            (RuntimeError, lambda: F.pad(x, (4, 0), "reflect")),
            (RuntimeError, lambda: F.one_hot(classes, 3)),
            (RuntimeError, lambda: F.binary_cross_entropy(x * 2, x)),
            (RuntimeError, lambda: nn.GRU(4, 2)(x, torch.ones(1, 2, 2))),
            (IndexError, lambda: F.cross_entropy(x[..., 0], classes)),
            (IndexError, lambda: F.embedding(classes, x[0])),
            (ValueError, lambda: nn.BatchNorm1d(4)(x[0, :1])),
            (ValueError, lambda: F.interpolate(x, 2, align_corners=False)),
        ]:
            self.assertRaises(error, call)


class CaptureTest(unittest.TestCase):
    def assert_general(self, module, shapes):
        """It is captured whole, and a size that changes costs one more translation."""
        twin, captured = copy.deepcopy(module), torch.compile(lambda x: module(x))
        torch.compiler.reset()
        with sotto.no_breaks(), sotto.max_translations(2):
            for shape in shapes:
                x = torch.randn(shape)
                sotto.assert_same(captured(x), twin(x))
        sotto.assert_same(module.state_dict(), twin.state_dict())

    def test_a_convolutional_network_in_training_takes_any_batch_and_extent(self):
        network = nn.Sequential(
            nn.Conv2d(2, 4, 3, 2, 1),
            nn.BatchNorm2d(4, momentum=None),
            nn.ReLU(inplace=True),
            nn.MaxPool2d(3, 2, 1, ceil_mode=True),
            nn.Upsample(scale_factor=2),
            nn.ReflectionPad2d(1),
            nn.ConvTranspose2d(4, 2, 3, 2, 1),
            nn.UpsamplingBilinear2d(5),
            nn.AdaptiveAvgPool2d(1),
        )
        self.assert_general(network, [[2, 2, 8, 8], [3, 2, 10, 12], [5, 2, 15, 18]])

    def test_a_transformer_takes_any_batch_and_length(self):
        encoder = nn.TransformerEncoderLayer(8, 2, 16).eval()
        self.assert_general(encoder, [[2, 3, 8], [3, 5, 8], [6, 7, 8]])

    def test_a_recurrent_layer_takes_any_batch_and_length(self):
        self.assert_general(nn.LSTM(3, 4), [[2, 2, 3], [5, 3, 3], [6, 4, 3]])

    def test_hooks_and_computed_weights_are_captured(self):
        layer = nn.utils.parametrizations.weight_norm(
            nn.utils.spectral_norm(nn.Linear(2, 2)), "bias"
        )
        layer.register_forward_hook(
            lambda module, args, result: result + next(module.parameters())[0]
        )
        self.assert_general(layer, [[2, 2], [3, 2], [4, 2]])

    def test_packing_and_losses_are_no_breaks(self):
        gru = nn.GRU(2, 3)

        def loss(x, lengths):
            packed = gru(rnn.pack_padded_sequence(x, lengths, enforce_sorted=False))[0]
            scores = rnn.pad_packed_sequence(packed)[0][0]
            return F.cross_entropy(scores, lengths - 1) + nn.BCELoss()(x.sigmoid(), x * 0)

        captured, x = torch.compile(loss), torch.randn(3, 2, 2)
        with sotto.no_breaks():
            for lengths in torch.tensor([[1, 3], [2, 2]]):
                sotto.assert_same(captured(x, lengths), loss(x, lengths))
