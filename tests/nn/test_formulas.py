"""Norms, losses, attention, recurrence and initializers, against their formulas."""

import math

import _sotto
import paddle
import paddle.nn.functional as F
from closeness import Case, learned, wave
from paddle import nn, to_tensor


def sigmoid(x):
    return 1 / (1 + math.exp(-x))


class NormTest(Case):
    def test_batch_norm_tracks_the_biased_variance_and_uses_it_in_eval_mode(self):
        norm, x = nn.BatchNorm1D(1, momentum=0.5, epsilon=0.0), to_tensor([[1.0], [7.0]])
        self.assert_close(norm(x), [[-1], [1]])
        self.assertEqual((norm._mean.item(), norm._variance.item()), (2, 5))
        self.assert_close(norm.eval()(x), [[-1 / 5**0.5], [5**0.5]])
        self.assertEqual(list(norm.state_dict()), ["weight", "bias", "_mean", "_variance"])

    def test_group_norm_standardises_each_group(self):
        result = F.group_norm(learned([[1, 3, 50, 10]]), 2, 0.0, learned([1, 2, 3, 4]))
        self.assert_close(result, [[-1, 2, 3, -4]])


class LossTest(Case):
    def test_class_weights_divide_the_mean(self):
        chances = learned([[0.5, 0.5], [0.75, 0.25]])
        loss = F.cross_entropy(chances.log(), to_tensor([0, 1]), learned([1, 3]))
        self.assert_close(loss, (math.log(2) + 3 * math.log(4)) / 4)

    def test_a_negative_ignore_index_still_counts_in_the_mean(self):
        loss = F.cross_entropy(paddle.zeros([2, 4]), to_tensor([1, -100]))
        self.assert_close(loss, math.log(4) / 2)

    def test_smoothing_spreads_the_label(self):
        loss = F.cross_entropy(learned([[0.75, 0.25]]).log(), to_tensor([0]), label_smoothing=0.5)
        self.assert_close(loss, -0.75 * math.log(0.75) - 0.25 * math.log(0.25))

    def test_logits_may_be_huge_or_zero(self):
        logits = learned([-1000, 0, 1000])
        labels = learned([1, 1, 1])
        losses = F.binary_cross_entropy_with_logits(logits, labels, reduction="none")
        losses.sum().backward()
        self.assertIsNone(labels.grad)
        self.assert_close(losses, [1000, math.log(2), 0])
        self.assert_close(logits.grad, [-1, -0.5, 0])

    def test_embedding_can_scale_gradients_by_frequency(self):
        table = learned([[1], [2], [3]])
        F.embedding(to_tensor([0, 0, 2]), table, scale_grad_by_freq=True).sum().backward()
        self.assert_close(table.grad, [[1], [0], [1]])


class SequenceTest(Case):
    def test_causal_attention_with_equal_scores_is_a_running_mean(self):
        values = learned([2, 4, 9]).reshape([1, 3, 1, 1])
        queries = paddle.zeros([1, 3, 2, 1], "float64")  # two heads share the one key head
        result = F.scaled_dot_product_attention(queries, values, values, is_causal=True)
        self.assert_close(result[0, :, :, 0], [[2, 2], [3, 3], [5, 5]])

    def test_attending_through_a_cache_gives_the_last_row(self):
        attention, x = nn.MultiHeadAttention(4, 2), wave(2, 3, 4).astype("float32")
        _, cache = attention(x[:, :2], cache=attention.gen_cache(x))
        self.assert_close(attention(x[:, 2:], cache=cache)[0], attention(x)[:, 2:])

    def test_an_lstm_orders_its_gates_input_forget_cell_output(self):
        lstm = nn.LSTM(1, 1, bias_ih_attr=False, bias_hh_attr=False)
        lstm.weight_ih_l0.set_value(to_tensor([[1.0], [2.0], [3.0], [4.0]]))
        lstm.weight_hh_l0.set_value(paddle.ones([4, 1]))
        hidden = memory = 0.0
        for x in (0.5, -0.25):
            i, f, g, o = (x * weight + hidden for weight in (1, 2, 3, 4))
            memory = sigmoid(f) * memory + sigmoid(i) * math.tanh(g)
            hidden = sigmoid(o) * math.tanh(memory)
        _, states = lstm(to_tensor([[[0.5], [-0.25]]]))
        self.assert_close(paddle.concat(states).flatten(), [hidden, memory])

    def test_a_backward_pass_after_new_hidden_weights_is_refused(self):
        gru, x = nn.GRU(2, 3), wave(1, 4, 2).astype("float32")
        for run in gru, paddle.jit.to_static(lambda x: gru(x)):
            loss, refusal = run(x)[0].sum(), ""
            gru.weight_hh_l0.set_value(paddle.ones([9, 3]))
            try:
                loss.backward()
            except NotImplementedError as error:
                refusal = str(error) if _sotto.is_unsupported(error) else ""
            self.assertIn("set or stepped after the forward pass", refusal)

    def test_steps_past_a_sequence_length_change_nothing(self):
        gru, x = nn.GRU(2, 3, 2, "bidirect"), wave(1, 4, 2).astype("float32")
        outputs, state = gru(x, sequence_length=to_tensor([2]))
        short_outputs, short_state = gru(x[:, :2])
        self.assert_close(outputs, paddle.concat([short_outputs, paddle.zeros([1, 2, 6])], 1))
        self.assert_close(state, short_state)


class ParameterTest(Case):
    def test_a_truncated_normal_has_the_deviation_of_its_formula(self):
        initializer = nn.initializer.TruncatedNormal()
        values = paddle.create_parameter([20000], "float32", default_initializer=initializer)
        self.assertLessEqual(float(values.abs().max()), 2)
        variance = 1 - 4 * math.exp(-2) / math.sqrt(2 * math.pi) / math.erf(math.sqrt(2))
        self.assert_close(values.std(), math.sqrt(variance), 0.02)

    def test_a_copied_layer_keeps_what_its_attr_said(self):
        import copy

        layer = copy.deepcopy(nn.Linear(2, 2, paddle.ParamAttr(learning_rate=0.5)))
        self.assertEqual(layer.weight.optimize_attr, {"learning_rate": 0.5})
        self.assertRegex(layer.bias.name, r"^linear_\d+\.b_0_deepcopy_\d+$")

    def test_conversion_keeps_shared_parameters_shared(self):
        gru = nn.GRU(2, 2).to(dtype="float64")
        self.assertIs(gru.weight_ih_l0, gru[0].cell.weight_ih)
        self.assertIs(gru(wave(1, 2, 2))[0].dtype, paddle.float64)

    def test_resnet18_has_the_published_size_and_no_trained_weights(self):
        parameters = paddle.vision.models.resnet18().parameters()
        self.assertEqual(sum(each.size for each in parameters if each.trainable), 11689512)
        refusal = ""
        try:  # assertRaises does not catch what Sotto lacks
            paddle.vision.models.resnet18(pretrained=True)
        except NotImplementedError as error:
            refusal = str(error) if _sotto.is_unsupported(error) else ""
        self.assertIn("`pretrained`", refusal)


class TemporalShift(Case):
    def test_channels_come_from_the_frames_on_either_side(self):
        x = paddle.arange(1, 21, dtype="float32").reshape([4, 5, 1, 1])
        shifted = F.temporal_shift(x, 2, 0.3).flatten(1).tolist()
        self.assertEqual(shifted[:3], [[0, 7, 8, 4, 5], [1, 0, 0, 9, 10], [0, 17, 18, 14, 15]])
