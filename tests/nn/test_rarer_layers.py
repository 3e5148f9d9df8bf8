"""The expected numbers are what Paddle 3.3.1 gives, unless a test derives them."""

import paddle
import paddle.nn.functional as F
from closeness import Case, learned, wave
from paddle import nn


class Windows(Case):
    def test_pooling_by_a_norm(self):
        x = learned([[[3, -4, 0, 0, 1]]])
        pooled = nn.LPPool1D(2, 2, ceil_mode=True)(x)
        pooled.sum().backward()
        self.assert_close(pooled, [[[5, 0, 1]]])
        self.assert_close(x.grad, [[[0.6, -0.8, 0, 0, 1]]])
        self.assert_close(
            F.lp_pool2d(wave(1, 1, 2, 4), float("inf"), 2), F.max_pool2d(wave(1, 1, 2, 4), 2)
        )

    def test_fractional_cells(self):
        x = paddle.arange(25.0).reshape([1, 1, 1, 25])
        self.assertEqual(
            nn.FractionalMaxPool2D([1, 7], None, 0.3, True)(x)[1].flatten().tolist(),
            [3, 6, 10, 13, 17, 20, 24],
        )
        self.assertEqual(
            F.fractional_max_pool2d(x.tile([2, 1]), [2, 4], [1, 3], 0.8)[0, 0, 0].tolist(),
            [2.0, 10.0, 17.0, 24.0],
        )
        self.assertGreater(len({str(F.fractional_max_pool2d(x, [1, 7])) for _ in range(9)}), 1)

    def test_maxout_takes_runs_of_channels(self):
        x = paddle.to_tensor([1.0, 4, 2, 0, 9, 3]).reshape([1, 6, 1, 1])
        self.assertEqual(nn.Maxout(2)(x).flatten().tolist(), [4, 2, 9])

    def test_each_padding_has_its_mode(self):
        layers = nn.CircularPad1D(1), nn.ReflectionPad1D(1), nn.ReplicationPad1D(1), nn.ZeroPad1D(1)
        x = paddle.to_tensor([[[1.0, 2, 3]]])
        ends = [pad(x)[0, 0, ::4].tolist() for pad in (*layers, nn.ConstantPad1D(1, 7.0))]
        self.assertEqual(ends, [[3, 1], [2, 2], [1, 3], [0, 0], [7, 7]])

    def test_antialiasing(self):
        x = wave(1, 1, 2, 7)
        self.assert_close(
            F.interpolate(x, [1, 3], mode="bilinear", antialias=True),
            [[[[0.158561, 0.040963, -0.264497]]]],
        )
        self.assert_close(
            F.interpolate(x, [1, 3], mode="bicubic", antialias=True),
            [[[[0.156491, 0.040942, -0.259892]]]],
        )


class Noise(Case):
    def test_alpha_dropout_keeps_the_mean_and_the_variance(self):
        dropped = nn.AlphaDropout(0.3)(paddle.randn([40000]))
        self.assert_close(paddle.stack([dropped.mean(), dropped.var()]), [0, 1], 0.03)
        self.assertEqual(nn.AlphaDropout().eval()(dropped).tolist(), dropped.tolist())

    def test_channels_drop_as_wholes(self):
        for drop in (nn.FeatureAlphaDropout(), F.dropout1d):
            dropped = drop(paddle.ones([2, 40, 3]))
            self.assert_close(dropped.std(2).max(), 0)
            self.assertEqual(len(dropped.unique()), 2)

    def test_rrelu_draws_a_slope_for_each_element(self):
        slopes = -nn.RReLU(0.25, 0.75)(-paddle.ones([4000]))
        self.assert_close(
            paddle.stack([slopes.min(), slopes.mean(), slopes.max()]), [0.25, 0.5, 0.75], 0.01
        )
        self.assert_close(nn.RReLU(0.25, 0.75).eval()(learned([-1, 2])), [-0.5, 2])

    def test_a_hard_gumbel_sample_has_the_chances_and_a_gradient(self):
        logs = learned([0.2, 0.3, 0.5]).log().detach()
        logs.stop_gradient = False
        shares = F.gumbel_softmax(logs.expand([9000, 3]), 0.5, hard=True).mean(0)
        self.assert_close(shares, [0.2, 0.3, 0.5], 0.02)
        shares[0].backward()
        self.assertEqual(logs.grad.sign().tolist(), [1, -1, -1])


class InPlace(Case):
    def test_the_operand_gets_the_result_and_its_gradient(self):
        for in_place, plain in (
            (F.relu_, F.relu),
            (F.elu_, F.elu),
            (F.hardtanh_, F.hardtanh),
            (F.leaky_relu_, F.leaky_relu),
            (F.thresholded_relu_, F.thresholded_relu),
            (F.softmax_, F.softmax),
            (nn.Silu(inplace=True), F.silu),
        ):
            x = learned([-2, 0.5, 3])
            written, expected = x * 1, plain(x)
            self.assertIs(in_place(written), written)
            self.assert_close(written, expected)
            self.assert_close(*[paddle.grad((y * y).sum(), x)[0] for y in (written, expected)])

    def test_dropout(self):
        x = paddle.ones([50])
        nn.Dropout(0.5, inplace=True)(x)
        self.assertEqual(x.unique().tolist(), [0, 2])


class Weights(Case):
    def test_spectral_norm_has_the_gradient_of_its_quotient(self):
        weight = learned([[4, 0], [0, 1], [0, 0]])
        scaled = nn.SpectralNorm([3, 2], 1, 20, dtype="float64")(weight)
        scaled[1, 1].backward()
        self.assert_close(scaled, weight / 4)
        self.assert_close(weight.grad, [[-1 / 16, 0], [0, 1 / 4], [0, 0]])

    def test_rms_norm(self):
        result, factors = F.rms_norm(learned([[1, 7]]), [2], learned([1, 2]), 0.0)
        self.assert_close(result, [[0.2, 2.8]])
        self.assert_close(factors, [0.2])

    def test_a_dirac_filter_passes_channels_through(self):
        conv = nn.Conv1D(4, 4, 3, padding=1, groups=2, weight_attr=nn.initializer.Dirac(2))
        x = wave(1, 4, 5).astype("float32")
        self.assert_close(conv(x), x)

    def test_orthogonal_weights_are_so_along_their_shorter_side(self):
        tall = nn.Linear(5, 3, nn.initializer.Orthogonal(2.0)).weight
        self.assert_close(tall.T @ tall, paddle.eye(3) * 4, 1e-5)
        wide, corners = paddle.zeros([2, 2, 3]), set()
        for _ in range(20):
            nn.init.orthogonal_(wide)
            corners.add(float(wide[0, 0, 0].sign()))
        self.assert_close(wide.flatten(1) @ wide.flatten(1).T, paddle.eye(2), 1e-5)
        self.assertEqual(corners, {-1, 1})

    def test_a_bilinear_filter(self):
        conv = nn.Conv2DTranspose(1, 1, 4, weight_attr=nn.initializer.Bilinear())
        self.assert_close(conv.weight[0, 0, 1], [0.1875, 0.65625, 0.75, 0.21875])

    def test_an_initializer_may_have_its_own_forward(self):
        class Identity(nn.initializer.Normal):
            def forward(self, param, block=None):
                nn.init.eye_(param)

        self.assert_close(nn.Linear(2, 3, Identity()).weight, paddle.eye(2, 3))


class Sequences(Case):
    def test_a_transformer_hides_later_targets(self):
        model = nn.Transformer(4, 2, 1, 2, 8, 0.0)
        source, target = paddle.randn([1, 3, 4]), paddle.randn([1, 5, 4])
        whole, part = [
            model(source, target[:, :n], tgt_mask=model.generate_square_subsequent_mask(n))
            for n in (5, 2)
        ]
        self.assert_close(whole[:, :2], part, 1e-5)
        self.assertEqual(len(model.decoder.gen_cache(source, do_zip=True)[1]), 2)

    def test_packed_attention_is_the_plain_one(self):
        qkv = wave(1, 4, 3, 2, 2)
        result, weights = F.flash_attn_qkvpacked(qkv, causal=True, return_softmax=True)
        self.assert_close(result, F.scaled_dot_product_attention(*qkv.unbind(2), is_causal=True))
        self.assert_close(weights.tril().sum(-1), paddle.ones([1, 2, 4]))

    def test_a_beam_finds_what_a_greedy_search_misses(self):
        chances = [[0, 0.6, 0.4, 0], [0.3, 0.3, 0, 0.4], [0.1, 0, 0, 0.9], [0.25] * 4]
        logs = (paddle.to_tensor(chances) + 1e-9).log()
        decoder = nn.BeamSearchDecoder(lambda ids, state: (logs[ids], state), 0, 3, 2)
        tokens, states, lengths = nn.dynamic_decode(
            decoder, paddle.zeros([1, 1]), 9, return_length=True
        )
        self.assertEqual((tokens[0].T.tolist(), lengths.tolist()), ([[2, 3], [1, 3]], [[2, 2]]))
        self.assert_close(states.log_probs.exp(), [[0.36, 0.24]])

    def test_a_decoder_of_ones_own_can_keep_the_states_of_what_has_finished(self):
        class Counting(nn.decode.Decoder):
            def initialize(self, inits):
                return None, inits, inits[:, 0] > 9

            def step(self, time, inputs, states):
                return {"seen": states}, states + 1, None, states[:, 0] >= 2

        start = paddle.to_tensor([[0.0], [1.0]])
        outputs, states, lengths = nn.dynamic_decode(
            Counting(), start, impute_finished=True, return_length=True
        )
        self.assertEqual(
            [outputs["seen"][..., 0].tolist(), states.tolist(), lengths.tolist()],
            [[[0.0, 1.0, 2.0], [1.0, 2.0, 2.0]], [[2.0], [2.0]], [2, 1]],
        )
        self.assertEqual(nn.dynamic_decode(Counting(), start, 1)[0]["seen"].shape[1], 2)


class Members(Case):
    def test_a_dict_of_parameters(self):
        held = nn.ParameterDict({"a": paddle.create_parameter([1], "float32")})
        held["b"] = paddle.create_parameter([2], "float32")
        self.assertEqual(
            (list(held), list(held.state_dict()), held["b"].shape), (["a", "b"], ["a", "b"], [2])
        )

    def test_conversions_of_floats_spare_integers_and_excluded_layers(self):
        model = nn.Sequential(nn.Linear(1, 1), nn.BatchNorm(1), nn.LayerNorm(1)).double()
        model.register_buffer("count", paddle.to_tensor(1))

        def dtypes():
            return [str(x.dtype)[7:] for x in (model.count, *[each.weight for each in model])]

        model.bfloat16()
        self.assertEqual(dtypes(), ["int64", "bfloat16", "float64", "bfloat16"])
        model.float(nn.LayerNorm).float16()
        self.assertEqual(dtypes(), ["int64", "float32", "float32", "bfloat16"])
        model.half()
        self.assertEqual(dtypes(), ["float16"] * 4)

    def test_sublayers_by_path(self):
        model = nn.Sequential(nn.Sequential(nn.ReLU()))
        model.set_submodule("0.0", nn.Tanh(), strict=True)
        model.add_module("again", model.get_submodule("0.0"))
        self.assertEqual([name for name, _ in model.named_modules()], ["", "0", "0.0"])
        self.assertEqual([name for name, _ in model.named_modules({model})], ["0", "0.0"])
        self.assertIsInstance(model.again, nn.Tanh)
        self.assertRaises(AttributeError, model.set_sublayer, "0.1", nn.Tanh(), True)

    def test_a_hook_changes_what_is_saved_but_not_what_is_loaded(self):
        layer = nn.Linear(1, 1)
        layer.register_buffer("cache", paddle.ones([1]), persistable=False)
        hook = layer.register_state_dict_hook(lambda state: {"weight": state["weight"]})
        state = layer.state_dict()
        self.assertEqual(layer.load_state_dict(state, strict=False).missing_keys, ["bias"])
        self.assertRaises(RuntimeError, layer.load_state_dict, state)
        hook.remove()
        self.assertEqual(list(layer.to_static_state_dict()), ["weight", "bias", "cache"])

    def test_arguments_may_come_in_pytorchs_order(self):
        self.assertEqual(list(nn.Linear(1, 1).state_dict({}, "a.")), ["a.weight", "a.bias"])
        self.assertFalse(nn.Linear(1, 1).state_dict({}, "a.", True)["a.bias"].stop_gradient)
        given = wave(1, 1, 5, 5), [2, 2], None, "bilinear", False
        self.assert_close(F.interpolate(*given, None, True), F.interpolate(*given, antialias=True))
        self.assertEqual(len(nn.Sequential().append(module=nn.ReLU()).insert(0, nn.Tanh())), 2)

    def test_an_embedding_takes_a_weight(self):
        table = nn.Embedding(2, 3, _weight=wave(2, 3), _freeze=True)
        self.assert_close(table(paddle.to_tensor([1])), wave(2, 3)[1:])
        self.assertTrue(nn.Embedding(2, 3, _freeze=True).weight.stop_gradient)

    def test_a_cell_may_name_the_dtypes_of_its_states(self):
        class Cell(nn.RNNCellBase):
            state_shape, state_dtype = ((2,), (1,)), ("float64", "int64")

        states = Cell().get_initial_states(paddle.ones([3, 1]))
        self.assertEqual([each.dtype for each in states], [paddle.float64, paddle.int64])
