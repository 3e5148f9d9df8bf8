"""The expected numbers are what Paddle 3.3.1 gives."""

import copy
import unittest

import _sotto
import paddle
import sotto
from paddle import nn, optimizer, regularizer
from paddle.optimizer import lr


def parameter(values, **attributes):
    initializer = nn.initializer.Assign(values)
    attr = paddle.ParamAttr(initializer=initializer, **attributes)
    return paddle.create_parameter([len(values)], "float32", attr=attr)


def descend(optimizer, a, b, steps):
    for _ in range(steps):
        ((a**4).sum() + (a.sum() * b).sin().sum()).backward()
        optimizer.step()
        optimizer.clear_grad()
    return a.tolist() + b.tolist()


def trained(make, **attributes):
    a, b = parameter([1.0, -0.6]), parameter([2.0], **attributes)
    return descend(make([a, b]), a, b, 5)


def rates(schedule):
    seen = []
    for _ in range(10):
        seen.append(schedule())
        schedule.step()
    return seen[::3]


class AgreesWithPaddle(unittest.TestCase):
    def check(self, actual, expected):
        for ours, theirs in zip(actual, expected, strict=True):
            self.assertAlmostEqual(ours, theirs, delta=3e-6)

    def test_sgd(self):
        self.check(trained(lambda p: optimizer.SGD(0.1, p)), [-0.031857, -0.6026, 2.061055])
        self.check(trained(lambda p: optimizer.SGD(0.1, p, 0.3)), [-0.087121, -0.579355, 1.791705])
        self.check(
            trained(lambda p: optimizer.SGD(0.1, p, regularizer.L1Decay(0.3))),
            [-0.09795, -0.534107, 1.913692],
        )

    def test_momentum(self):
        self.check(
            trained(lambda p: optimizer.Momentum(0.1, 0.8, p, weight_decay=0.3)),
            [-0.668789, -0.024139, 1.147293],
        )
        self.check(
            trained(lambda p: optimizer.Momentum(0.1, 0.8, p, use_nesterov=True)),
            [-0.600534, -0.098179, 1.869875],
        )

    def test_adagrad_and_adadelta(self):
        self.check(
            trained(lambda p: optimizer.Adagrad(0.1, 1e-2, p, 0.3, initial_accumulator_value=0.5)),
            [0.708807, -0.730916, 1.752803],
        )
        self.check(
            trained(lambda p: optimizer.Adadelta(0.5, 1e-2, 0.8, p, 0.3)),
            [0.521154, -0.638638, 1.554023],
        )

    def test_rmsprop(self):
        self.check(
            trained(lambda p: optimizer.RMSProp(0.02, parameters=p)), [0.72937, -0.76933, 1.823105]
        )
        self.check(
            trained(lambda p: optimizer.RMSProp(0.02, 0.8, 1e-2, 0.5, True, p, 0.3)),
            [0.678249, -0.749465, 1.693976],
        )

    def test_adam(self):
        self.check(
            trained(lambda p: optimizer.Adam(0.1, parameters=p, weight_decay=0.3)),
            [0.514001, -0.701602, 1.520711],
        )
        self.check(
            trained(lambda p: optimizer.Adam(0.3, 0.5, 0.6, 0.1, p, amsgrad=True)),
            [-0.036467, -0.549155, 2.275742],
        )

    def test_adamw(self):
        self.check(
            trained(lambda p: optimizer.AdamW(0.1, parameters=p, weight_decay=0.3)),
            [0.409473, -0.739877, 1.463284],
        )
        self.check(
            trained(
                lambda p: optimizer.AdamW(0.1, parameters=p, apply_decay_param_fun=p[0].name.__eq__)
            ),
            [0.510613, -0.789963, 1.696514],
        )

    def test_adamax_and_nadam(self):
        self.check(
            trained(lambda p: optimizer.Adamax(0.1, 0.5, 0.6, 0.1, p, 0.3)),
            [0.433915, -0.658563, 1.430845],
        )
        self.check(
            trained(lambda p: optimizer.NAdam(0.1, 0.5, 0.6, 0.1, 2.0, p, 0.3)),
            [0.540521, -0.692774, 1.594223],
        )

    def test_radam_adapts_only_after_some_steps(self):
        a, b = parameter([1.0, -0.6]), parameter([2.0])
        radam = optimizer.RAdam(0.05, 0.5, 0.875, parameters=[a, b])
        self.check(descend(radam, a, b, 4), [0.243787, -0.726573, 1.985857])
        self.check(descend(radam, a, b, 6), [0.104749, -0.64475, 2.102711])

    def test_lamb_scales_only_the_steps_that_decay(self):
        self.check(
            trained(lambda p: optimizer.Lamb(0.1, 0.3, parameters=p)),
            [0.511891, -0.751782, 1.18098],
        )
        self.check(
            trained(lambda p: optimizer.Lamb(0.1, 0.0, parameters=p)),
            [0.514425, -0.790904, 1.695342],
        )
        self.check(
            trained(lambda p: optimizer.Lamb(0.1, 0.0, parameters=p, always_adapt=True)),
            [0.536058, -0.762352, 1.18098],
        )

    def test_asgd_and_rprop(self):
        self.check(
            trained(lambda p: optimizer.ASGD(0.1, 3, p, 0.3)), [-0.334577, -0.494122, 1.69865]
        )
        self.check(trained(lambda p: optimizer.Rprop(0.3, (0.1, 0.4), p)), [-0.46, -0.354, 2.03])

    def test_lbfgs(self):
        def solved(*options):
            x = paddle.create_parameter([2], "float64", None, nn.initializer.Assign([-1.0, 1.5]))
            lbfgs = optimizer.LBFGS(*options, parameters=[x])

            def rosenbrock():
                lbfgs.clear_grad()
                loss = (1 - x[0]) ** 2 + 10 * (x[1] - x[0] ** 2) ** 2
                loss.backward()
                return loss

            losses = [float(lbfgs.step(rosenbrock)) for _ in range(2)]
            return [*losses, *x.tolist(), lbfgs.state_dict()["state"]["func_evals"]]

        self.check(solved(0.2, 4, None, 1e-7, 1e-9, 2), [6.5, 4.671191, -1.047282, 1.093628, 8])
        self.check(
            solved(20.0, 4, 30, 1e-7, 1e-9, 100, "strong_wolfe"),
            [6.5, 0.876528, 0.776112, 0.60232, 27],
        )
        self.check(
            solved(0.01, 4, 30, 1e-7, 1e-9, 100, "strong_wolfe"),
            [6.5, 4.631969, 0.007862, -0.276765, 26],
        )

    def test_the_keys_and_shapes_of_states(self):
        def layout(kind, **options):
            a, b = parameter([1.0, -0.6], name="a"), parameter([2.0])
            made = kind(0.1, parameters=[a], **options)
            descend(made, a, b, 1)
            return " ".join(f"{key}{list(kept.shape)}" for key, kept in made.state_dict().items())

        with paddle.utils.unique_name.guard():
            self.assertEqual(
                layout(optimizer.Adamax), "a_moment_0[2] a_inf_norm_0[2] a_beta1_pow_acc_0[1]"
            )
        with paddle.utils.unique_name.guard():
            self.assertEqual(
                layout(optimizer.RAdam),
                "a_beta1_pow_0[2] a_beta2_pow_0[2] a_rho_0[2] a_moment1_0[2] a_moment2_0[2]",
            )
        with paddle.utils.unique_name.guard():
            self.assertEqual(
                layout(optimizer.ASGD, batch_num=3, name="mine"),
                "a_mine_d_0[2] a_mine_y_0[3, 2] a_mine_m_0[1]",
            )

    def test_clipping(self):
        self.check(
            trained(lambda p: optimizer.SGD(0.1, p, grad_clip=nn.ClipGradByValue(0.5))),
            [0.75, -0.778171, 1.915025],
        )
        self.check(
            trained(lambda p: optimizer.SGD(0.1, p, grad_clip=nn.ClipGradByNorm(0.5))),
            [0.753186, -0.638615, 1.883461],
        )
        self.check(
            trained(lambda p: optimizer.SGD(0.1, p, grad_clip=nn.ClipGradByGlobalNorm(0.5))),
            [0.753755, -0.639959, 1.987767],
        )

    def test_a_parameter_has_options_of_its_own(self):
        self.check(
            trained(
                lambda p: optimizer.SGD(0.1, p, grad_clip=nn.ClipGradByNorm(0.1)), need_clip=False
            ),
            [0.950295, -0.60541, 1.860229],
        )
        self.check(
            trained(lambda p: optimizer.SGD(0.1, p, 0.3), regularizer=regularizer.L1Decay(1.0)),
            [-0.096727, -0.588018, 1.58572],
        )
        self.check(
            trained(lambda p: optimizer.SGD(0.1, p), learning_rate=0.2),
            [-0.035076, -0.604885, 2.012438],
        )

    def test_a_group_has_options_of_its_own(self):
        self.check(
            trained(
                lambda p: optimizer.AdamW(
                    0.1,
                    parameters=[
                        {"params": p[:1]},
                        {"params": p[1:], "learning_rate": 0.5, "weight_decay": 0.4, "beta1": 0.5},
                    ],
                )
            ),
            [0.510285, -0.795479, 1.738096],
        )
        self.check(
            trained(
                lambda p: optimizer.SGD(
                    0.1,
                    [{"params": p[:1]}, {"params": p[1:], "weight_decay": 0.4}],
                    grad_clip=nn.ClipGradByGlobalNorm(0.5),
                )
            ),
            [0.752302, -0.633436, 1.522085],
        )

    def test_schedules(self):
        self.check(rates(lr.ExponentialDecay(0.5, 0.8)), [0.5, 0.256, 0.131072, 0.067109])
        self.check(rates(lr.NaturalExpDecay(0.5, 0.2)), [0.5, 0.274406, 0.150597, 0.082649])
        self.check(rates(lr.InverseTimeDecay(0.5, 0.2)), [0.5, 0.3125, 0.227273, 0.178571])
        self.check(rates(lr.StepDecay(0.5, 4, 0.5)), [0.5, 0.5, 0.25, 0.125])
        self.check(rates(lr.MultiStepDecay(0.5, [3, 7], 0.5)), [0.5, 0.25, 0.25, 0.125])
        self.check(rates(lr.PiecewiseDecay([3, 7], [0.5, 0.2, 0.1])), [0.5, 0.2, 0.2, 0.1])
        self.check(rates(lr.PiecewiseDecay([7, 3], [0.5, 0.2, 0.1])), [0.5, 0.5, 0.5, 0.1])
        self.check(
            rates(lr.LambdaDecay(0.5, lambda epoch: 1 / (epoch + 1))), [0.5, 0.125, 0.071429, 0.05]
        )
        self.check(rates(lr.NoamDecay(16, 4)), [0.0, 0.09375, 0.102062, 0.083333])
        self.check(rates(lr.PolynomialDecay(0.5, 7, 0.1, 2.0)), [0.5, 0.230612, 0.108163, 0.1])
        self.check(
            rates(lr.PolynomialDecay(0.5, 3, 0.1, cycle=True, last_epoch=0)),
            [0.366667, 0.233333, 0.188889, 0.166667],
        )
        self.check(rates(lr.CosineAnnealingDecay(0.5, 7, 0.1)), [0.5, 0.344504, 0.119806, 0.175302])
        self.check(
            rates(lr.LinearWarmup(lr.StepDecay(0.5, 2), 4, 0.0, 0.5)), [0.0, 0.375, 0.05, 0.005]
        )

    def test_schedules_that_go_on_from_earlier_rates(self):
        self.check(
            rates(lr.MultiplicativeDecay(0.5, lambda epoch: 1 - 0.5 / epoch)),
            [0.5, 0.15625, 0.112793, 0.092735],
        )
        self.check(rates(lr.LinearLR(0.5, 7)), [0.166667, 0.309524, 0.452381, 0.5])

    def test_schedules_with_cycles(self):
        self.check(rates(lr.OneCycleLR(0.5, 10)), [0.02, 0.475247, 0.194431, 0.0001])
        self.check(
            rates(lr.OneCycleLR(0.5, 12, 10, 0.01, 0.4, "linear", True)),
            [0.05, 0.405263, 0.239474, 0.033529],
        )
        self.check(
            rates(lr.CyclicLR(0.1, 0.5, 2, 3, "triangular2")), [0.1, 0.366667, 0.2, 0.166667]
        )
        self.check(
            rates(lr.CyclicLR(0.1, 0.5, 4, mode="exp_range", exp_gamma=0.9)),
            [0.1, 0.3187, 0.206288, 0.138742],
        )
        restarts = lr.CosineAnnealingWarmRestarts(0.5, 2, 2, 0.1)
        self.check(rates(restarts), [0.5, 0.441421, 0.5, 0.376537])
        restarts.step(4.5)
        self.check([restarts(), restarts.T_i], [0.223463, 4])


class Attributes(unittest.TestCase):
    def moved(self, opt, w):
        """How far a step with a gradient of 4 moves `w`."""
        before = w.item()
        (w * 4).sum().backward()
        opt.step()
        opt.clear_grad()
        return round(before - w.item(), 5)

    def test_each_step_reads_them(self):
        w, late = parameter([1.0]), parameter([1.0])
        opt = optimizer.Momentum(0.1, 0.0, [w])
        self.assertEqual(self.moved(opt, w), 0.4)
        opt._grad_clip = nn.ClipGradByValue(1.0)
        self.assertEqual(self.moved(opt, w), 0.1)
        opt._momentum = 0.5
        self.assertEqual(self.moved(opt, w), 0.15)
        opt._accumulators["velocity"][w.name] = paddle.zeros([1])
        self.assertEqual(self.moved(opt, w), 0.1)
        opt._parameter_list.append(late)
        self.assertEqual(self.moved(opt, late), 0.1)

    def test_after_the_first_step_only_set_lr_changes_a_plain_rate(self):
        w = parameter([1.0])
        opt = optimizer.SGD(0.1, [w])
        opt._learning_rate = 0.2
        self.assertEqual(self.moved(opt, w), 0.8)
        opt._learning_rate = 0.3
        self.assertEqual(self.moved(opt, w), 0.8)
        opt.set_lr(0.3)
        self.assertEqual(self.moved(opt, w), 1.2)

    def test_a_group_replaces_the_share_of_its_parameters(self):
        w = parameter([1.0], learning_rate=0.1)
        self.assertEqual(self.moved(optimizer.SGD(0.1, [{"params": [w]}]), w), 0.4)

    def test_clipping_by_global_norm_changes_the_gradient(self):
        w = parameter([1.0])
        (w * 4).sum().backward()
        optimizer.SGD(0.1, [w], grad_clip=nn.ClipGradByGlobalNorm(1.0)).step()
        self.assertEqual(w.grad.item(), 1)

    def test_a_cosine_goes_on_from_its_last_rate(self):
        schedule = lr.CosineAnnealingDecay(1.0, 10, last_epoch=4)
        self.assertAlmostEqual(schedule(), 0.76393, places=5)
        schedule.step(5)
        self.assertAlmostEqual(schedule(), 0.5)

    def test_what_a_step_would_get_wrong_is_refused(self):
        class Layerwise(optimizer.AdamW):
            def _append_optimize_op(self, block, param_and_grad): ...

        twins = [parameter([1.0], name="twin") for _ in range(2)]
        self.assertRaisesRegex(ValueError, "twin", optimizer.Adam, parameters=twins)
        try:  # `assertRaises` lets what is unsupported pass through
            Layerwise(parameters=twins[:1])
        except NotImplementedError as error:
            self.assertTrue(_sotto.is_unsupported(error))
            self.assertIn("_append_optimize_op", str(error))
        else:
            self.fail("the subclass's rule would be passed over")


class Behaviour(unittest.TestCase):
    def test_training_resumes_from_a_state_dict(self):
        def make(*values):
            with paddle.utils.unique_name.guard():
                a, b = map(parameter, values)
            return optimizer.Adam(lr.ExponentialDecay(0.1, 0.5), parameters=[a, b]), a, b

        first, a, b = make([1.0, -0.6], [2.0])
        first._learning_rate.step()
        descend(first, a, b, 3)
        second, c, d = make(a.tolist(), b.tolist())
        second.set_state_dict(copy.deepcopy(first.state_dict()))
        self.assertEqual(descend(first, a, b, 2), descend(second, c, d, 2))

    def test_each_of_the_rarer_optimizers_resumes(self):
        def make(kind, *values):
            with paddle.utils.unique_name.guard():
                a, b = map(parameter, values)
            options = {"batch_num": 2} if kind == "ASGD" else {}
            return getattr(optimizer, kind)(0.1, parameters=[a, b], **options), a, b

        for kind in "ASGD Adamax Lamb NAdam RAdam Rprop".split():
            first, a, b = make(kind, [1.0, -0.6], [2.0])
            descend(first, a, b, 3)
            second, c, d = make(kind, a.tolist(), b.tolist())
            second.load_state_dict(copy.deepcopy(first.state_dict()))
            self.assertEqual(descend(first, a, b, 4), descend(second, c, d, 4), kind)

    def test_a_state_goes_by_the_names_of_parameters(self):
        a, b = parameter([1.0], name="first"), parameter([2.0], name="second")
        momentum = optimizer.Momentum(0.1, parameters=[a, b])
        descend(momentum, a, b, 1)
        self.assertEqual(list(momentum.state_dict()), ["first_velocity_0", "second_velocity_0"])
        self.assertRaises(AssertionError, momentum.set_state_dict, {})
        c, d = parameter([1.0]), parameter([2.0])
        other = optimizer.Momentum(0.1, parameters=[c, d])
        other.set_state_dict(momentum.state_dict())
        self.assertRaises(AssertionError, descend, other, c, d, 1)

    def test_minimize_steps_the_parameters_that_it_is_given(self):
        a, b = parameter([1.0]), parameter([2.0])
        loss = (a * b).sum()
        loss.backward()
        _, pairs = optimizer.SGD(0.5, [a, b]).minimize(loss, parameters=[a])
        self.assertEqual((a.tolist(), b.tolist(), len(pairs)), ([0.0], [2.0], 1))

    def test_gradients_can_be_changed_between_backward_and_apply_gradients(self):
        a, b = parameter([1.0]), parameter([2.0])
        sgd, loss = optimizer.SGD(0.5, [a, b]), (a * b).sum()
        self.assertEqual(sgd.backward(loss), [])
        loss.backward()
        sgd.apply_gradients([(param, grad * 2) for param, grad in sgd.backward(loss)])
        self.assertEqual((a.tolist(), b.tolist()), ([-1.0], [1.0]))

    def test_a_whole_step_is_one_graph_whatever_the_number_of_steps(self):
        def course(kind, wrap):
            a, b = parameter([1.0, -0.6]), parameter([2.0])
            made = kind(0.05, parameters=[a, b])

            @wrap
            def step():
                (a * b).sin().sum().backward()
                made.step()
                made.clear_grad()

            for _ in range(9):
                step()
            return a.tolist()

        for name in "ASGD Adamax Lamb NAdam RAdam Rprop".split():
            kind = getattr(optimizer, name)
            with self.subTest(name), sotto.record() as events:
                self.assertEqual(course(kind, paddle.jit.to_static), course(kind, lambda f: f))
            self.assertEqual((events.breaks, events.translations), ([], 2))

    def test_the_state_of_a_master_weight_goes_by_that_name(self):
        w = paddle.create_parameter([1], "float16", "w")
        w.sum().backward()
        momentum = optimizer.Momentum(parameters=[w], multi_precision=True)
        momentum.step()
        self.assertEqual(
            list(momentum.state_dict()), ["w_fp32_master_0_velocity_0", "master_weights"]
        )

    def test_subclasses_of_clips_and_regularizers_are_called_as_in_paddle(self):
        class Halve(nn.ClipGradByGlobalNorm):
            def _dygraph_clip(self, params_grads):
                return [(param, grad / 2) for param, grad in params_grads]

        class Square(regularizer.WeightDecayRegularizer):
            def __call__(self, param, grad, block):
                return param * param

        a = parameter([2.0])
        a.sum().backward()
        optimizer.SGD(1.0, [a], Square(), Halve(0.01)).step()
        self.assertEqual(a.tolist(), [-2.5])

    def test_a_tensor_for_beta_starts_its_powers_from_the_default(self):
        a = parameter([1.0])
        a.sum().backward()
        optimizer.Adam(0.1, paddle.to_tensor(0.5), parameters=[a]).step()
        self.assertAlmostEqual(a.item(), 0.5, 4)

    def test_schedulers_reject_what_paddle_does(self):
        self.assertRaises(ValueError, lr.ExponentialDecay, 0.5, 1.5)
        self.assertRaises(TypeError, lr.StepDecay, 0.5, 2.0)
        self.assertRaises(TypeError, lr.CosineAnnealingDecay, 0.5, 3.0)

    def test_master_weights_keep_steps_too_small_for_float16(self):
        for multi_precision, expected in ((False, 1.0), (True, 1 - 2**-10)):
            w = paddle.ones([1], "float16")
            w.stop_gradient = False
            sgd = optimizer.SGD(2.0**-13, [w], multi_precision=multi_precision)
            w.sum().backward()
            for _ in range(8):
                sgd.step()
            self.assertEqual(w.item(), expected)

    def test_bad_arguments_are_refused(self):
        p = [parameter([1.0])]
        self.assertRaises(TypeError, optimizer.SGD, "0.1", p)
        self.assertRaises(TypeError, optimizer.SGD, 0.1, p[0])
        self.assertRaises(ValueError, optimizer.Adam, beta1=1.0, parameters=p)
        self.assertRaises(ValueError, optimizer.SGD, 0.1, [{"params": p}, {"params": p}])
        self.assertRaises(RuntimeError, optimizer.SGD(lr.StepDecay(0.1, 2), p).set_lr, 0.5)

    def test_mixed_precision_is_off_on_the_cpu(self):
        layer = paddle.amp.decorate(nn.Linear(2, 2), level="O2")
        with paddle.amp.auto_cast(level="O2"):
            loss = layer(paddle.ones([2])).sum()
        self.assertEqual((loss.dtype, layer.weight.dtype), (paddle.float32, paddle.float32))
        self.assertEqual(paddle.amp.GradScaler().scale(loss).item(), loss.item())
        with self.assertRaises(ValueError), paddle.amp.auto_cast(level="O3"):
            pass


if __name__ == "__main__":
    unittest.main()
