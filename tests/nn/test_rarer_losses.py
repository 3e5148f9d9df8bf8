"""The expected numbers are what Paddle 3.3.1 gives, unless a test derives them."""

import math

import paddle
import paddle.nn.functional as F
from closeness import Case, learned, wave
from paddle import nn

X, Y = wave(2, 3), wave(3, 3)[1:] * 2
LABELS = paddle.to_tensor([2, 0])


def counts(*values):
    return paddle.to_tensor(values, "int32")


def slope(loss, x):
    x = learned(x)
    loss(x).sum().backward()
    return x.grad


class Margins(Case):
    def test_a_negative_margin_is_taken_off_the_sum_as_in_paddle(self):
        loss = F.multi_margin_loss(learned([[0, 0]]), paddle.to_tensor([0]), 1, -0.5)
        self.assert_close(loss, 0.25)

    def test_pairs_cost_by_their_likeness(self):
        self.assert_close(
            nn.HingeEmbeddingLoss(0.5, "none")(X, paddle.to_tensor([1, -1, 0])),
            [[0.991665, 0.755541, 0.0], [0.494113, 0.0, 0.0]],
        )
        self.assert_close(
            nn.CosineEmbeddingLoss(-0.9, "none")(X, Y, LABELS - 1), [0.422366, 0.977756]
        )

    def test_triplets(self):
        self.assert_close(
            nn.TripletMarginLoss(2.0, 1, swap=True, reduction="none")(X, Y, X * Y),
            [1.943938, 4.320497],
        )
        squared = F.triplet_margin_with_distance_loss(X, Y, X * Y, lambda a, b: (a - b) ** 2)
        self.assert_close(squared, 2.151338)
        self.assertRaises(ValueError, F.triplet_margin_with_distance_loss, X, Y, Y, paddle.subtract)

    def test_a_class_must_lead_the_others(self):
        self.assert_close(
            nn.MultiMarginLoss(2, 0.5, X[0], "none")(Y, LABELS), [-6.347226, 6.060364]
        )

    def test_a_list_of_labels_ends_at_its_first_gap(self):
        labels = paddle.to_tensor([[2, -1, 1], [0, 1, -1]])
        self.assert_close(nn.MultiLabelMarginLoss("none")(Y, labels), [2.461567, 1.034971])
        self.assertRaises(ValueError, F.multi_label_margin_loss, Y, labels + 1)

    def test_npair_loss(self):
        self.assert_close(
            F.npair_loss(X.astype("float32"), Y.astype("float32"), LABELS, 0.5), 2.180779
        )


class Likelihoods(Case):
    def test_poisson(self):
        seen = paddle.to_tensor([0.0, 1.0, 3.0], "float64")
        self.assert_close(
            nn.PoissonNLLLoss(full=True, reduction="none")(X[0], seen),
            [2.695719, 1.030038, 4.937734],
        )
        self.assert_close(F.poisson_nll_loss(X.abs(), Y, log_input=False), 1.00717)

    def test_gaussian(self):
        self.assert_close(nn.GaussianNLLLoss(True, 0.6)(X, Y, X[:, 0].abs()), 1.939522)
        self.assertRaises(ValueError, F.gaussian_nll_loss, X, Y, X)

    def test_sets_of_labels(self):
        self.assert_close(
            nn.MultiLabelSoftMarginLoss(X[0], "none")(Y, X.abs().round()), [-0.547144, -0.044909]
        )
        self.assert_close(F.dice_loss(F.softmax(Y), LABELS[:, None]), 0.96635)

    def test_a_transducer_adds_up_every_alignment(self):
        halves = paddle.full([2, 4, 3, 2], math.log(0.5), "float64")
        losses = F.rnnt_loss(
            halves, counts([1, 1], [1, 0]), counts(4, 2), counts(2, 1), 0, 0.0, "none"
        )
        self.assert_close(paddle.exp(-losses), [math.comb(5, 2) / 2**6, math.comb(2, 1) / 2**3])

    def test_fastemit_scales_the_gradient_of_labels_alone(self):
        loss = nn.RNNTLoss(fastemit_lambda=0.5)
        found = slope(lambda x: loss(x, counts([1]), counts(2), counts(1)), wave(1, 2, 2, 2))
        self.assert_close(
            found.flatten(), [-0.813535, -0.279697, -0.186465, 0.0, 0.0, -1.220303, -1.0, 0.0]
        )


class ManyClasses(Case):
    def test_a_tree(self):
        weight, bias = wave(4, 3), wave(4, 1)
        self.assert_close(F.hsigmoid_loss(X, LABELS * 2, 5, weight, bias), [[5.617954], [3.038172]])
        nodes, turns = paddle.to_tensor([[3, 1], [2, -1]]), paddle.to_tensor([[1, 0], [0, 1]])
        self.assert_close(
            F.hsigmoid_loss(X, LABELS, 4, weight, bias, nodes, turns), [[2.666762], [1.057209]]
        )

    def test_clusters_share_out_a_chance_of_one(self):
        layer = nn.AdaptiveLogSoftmaxWithLoss(8, 7, [2, 4], div_value=2.0, head_bias=True)
        x, labels = wave(3, 8).astype("float32"), paddle.to_tensor([6, 1, 2])
        logs, (picked, loss) = layer.log_prob(x), layer(x, labels)
        self.assert_close(logs.exp().sum(1), [1, 1, 1])
        self.assert_close(picked, logs[paddle.arange(3), labels])
        self.assert_close(loss, -picked.mean())
        self.assert_close(layer.predict(x), logs.argmax(1))
        self.assertRaises(ValueError, layer, x, labels + 1)

    def test_an_angular_margin_moves_only_the_label(self):
        moved = X.clone()
        moved[0, 2], moved[1, 0] = [(X[at].acos() * 2 + 0.3).cos() - 0.1 for at in ((0, 2), (1, 0))]
        loss, chances = F.margin_cross_entropy(X, LABELS, 2.0, 0.3, 0.1, 4.0, return_softmax=True)
        self.assert_close(loss, F.cross_entropy(moved * 4, LABELS))
        self.assert_close(chances, F.softmax(moved * 4))

    def test_a_sample_of_classes_begins_with_those_of_the_labels(self):
        labels = paddle.to_tensor([7, 3, 3, 9])
        renumbered, sample = F.class_center_sample(labels, 12, 6)
        self.assertEqual((renumbered.tolist(), sample.tolist()[:3]), ([1, 0, 0, 2], [3, 7, 9]))
        self.assertEqual(len(set(sample.tolist())), 6)
        self.assertEqual(F.class_center_sample(labels, 12, 2)[1].tolist(), [3, 7, 9])
