"""`paddle.Model`, its callbacks, `summary` and `flops`. The figures are Paddle's."""

import os
import unittest
from contextlib import redirect_stdout
from io import StringIO

import numpy as np
import paddle
from paddle import callbacks, io, nn


class Points(io.Dataset):
    def __len__(self):
        return 7

    def __getitem__(self, at):
        return np.array([at % 3, at / 4], "float32"), np.array([at % 3])


class Recorder(callbacks.Callback):
    def __init__(self):
        self.losses, self.events = [], []

    def on_train_batch_end(self, step, logs=None):
        self.losses += logs["loss"]

    def on_epoch_begin(self, epoch, logs=None):
        self.events.append(epoch)

    def on_eval_end(self, logs=None):
        self.events.append((logs["step"], logs["batch_size"], logs["acc_top2"]))


def prepared(rate=0.1, classes=3, capture=lambda layer: layer):
    with paddle.utils.unique_name.guard():
        layer = nn.Linear(2, classes)
    layer.weight.set_value(paddle.arange(2.0 * classes).sin().reshape([2, classes]))
    model = paddle.Model(capture(layer))
    optimizer = paddle.optimizer.Momentum(rate, parameters=model.parameters())
    model.prepare(optimizer, nn.CrossEntropyLoss(), paddle.metric.Accuracy((1, 2)))
    return model


def fitted(model, *others, **options):
    recorder = Recorder()
    options = {"batch_size": 3, "epochs": 2, "verbose": 0} | options
    with redirect_stdout(out := StringIO()):
        model.fit(Points(), Points(), callbacks=[recorder, *others], **options)
    recorder.printed = out.getvalue()
    return recorder


def printed(function, *args, **options):
    with redirect_stdout(out := StringIO()):
        return function(*args, **options), out.getvalue()


class Training(unittest.TestCase):
    def close(self, found, wanted):
        np.testing.assert_allclose(found, wanted, atol=2e-4)

    def test_fit_shuffles_steps_the_schedule_and_evaluates(self):
        schedule = paddle.optimizer.lr.StepDecay(0.1, 2, 0.5)
        run = fitted(prepared(schedule), batch_size=(3, 4), verbose=2, log_freq=2)
        self.close(run.losses, [0.7072, 0.9106, 1.1944, 0.6706, 0.9371, 0.8594])
        self.assertEqual(
            (run.events, schedule.last_epoch), ([0, (1, 3, 0.8571428571428571), 1, (1, 3, 1.0)], 6)
        )
        self.assertIn(
            "Epoch 2/2\nstep 2/3 - loss: 0.9371 - acc_top1: 0.8333 - acc_top2: 1.0000", run.printed
        )

    def test_a_captured_layer_trains_alike(self):
        self.assertEqual(
            fitted(prepared(capture=paddle.jit.to_static)).losses, fitted(prepared()).losses
        )

    def test_gradients_accumulate_and_num_iters_counts_every_batch(self):
        self.close(
            fitted(prepared(), accumulate_grad_batches=2, shuffle=False).losses,
            [0.9491, 0.92, 0.3781, 0.9057, 0.8693, 0.3064],
        )
        self.assertEqual(len(fitted(prepared(), num_iters=7).losses), 4)

    def test_evaluate_and_predict(self):
        model = prepared()
        result = model.evaluate(Points(), 4, verbose=0)
        self.assertEqual(list(result), ["loss", "acc_top1", "acc_top2"])
        self.close([*result["loss"], result["acc_top1"], result["acc_top2"]], [0.8221, 0.5714, 1.0])
        (batches,) = model.predict(Points(), 4, verbose=0)
        (whole,) = model.predict(Points(), 4, stack_outputs=True, verbose=0)
        self.assertEqual([each.shape for each in (*batches, whole)], [(4, 3), (3, 3), (7, 3)])
        self.assertFalse(model.network.training)

    def test_the_batch_methods_give_arrays(self):
        model, batch = prepared(), ([np.ones((2, 2), "float32")], [np.array([[1], [2]])])
        (loss,), (scores,) = model.train_batch(*batch)
        self.assertEqual((type(loss), loss.shape, scores), (np.ndarray, (), [0, 0.5]))
        model.prepare(loss=nn.CrossEntropyLoss())
        self.close([loss, *model.eval_batch(*batch)], [1.143, 1.0871])
        self.assertRaises(AssertionError, model.train_batch, *batch)

    def test_early_stopping_and_plateaus(self):
        stop = callbacks.EarlyStopping(patience=2, min_delta=10)
        self.assertEqual(len(fitted(prepared(), stop, epochs=9).losses), 9)
        model = prepared()
        plateau = callbacks.ReduceLROnPlateau("acc_top1", 0.5, 1, min_delta=2, cooldown=2)
        self.close(fitted(model, plateau, epochs=5).losses[-1], 0.1116)
        self.assertEqual(model._optimizer.get_lr(), 0.025)

    def test_saving_and_loading(self):
        folder = os.path.join(os.getenv("TMPDIR", "/tmp"), f"sotto-{os.urandom(8).hex()}")
        old, new, wider = prepared(), prepared(), prepared(classes=4)
        fitted(old, epochs=3, save_dir=folder, save_freq=2)
        self.addCleanup(os.rmdir, folder)
        for name in (names := os.listdir(folder)):
            self.addCleanup(os.remove, f"{folder}/{name}")
        self.assertEqual(sorted(names)[::2], ["0.pdopt", "2.pdopt", "final.pdopt"])
        new.load(f"{folder}/final")
        self.assertEqual(fitted(new).losses, fitted(old).losses)
        self.assertRaises(ValueError, wider.load, f"{folder}/final.pdparams")


class Sizes(unittest.TestCase):
    def net(self):
        with paddle.utils.unique_name.guard():
            return nn.Sequential(
                *[nn.Conv2D(4, 6, 3, groups=2), nn.BatchNorm2D(6), nn.LeakyReLU(), nn.AvgPool2D(2)],
                *[nn.AdaptiveAvgPool2D(2), nn.Flatten(), nn.Linear(24, 50)],
            )

    def test_summary(self):
        net = self.net()
        counts, text = printed(paddle.summary, net, (None, 4, 100, 100))
        self.assertEqual(counts, {"total_params": 1388, "trainable_params": 1376})
        self.assertIn("BatchNorm2D-1      [[1, 6, 98, 98]]      [1, 6, 98, 98]          24", text)
        self.assertIn("Estimated Total Size (MB): 1.59", text)
        self.assertTrue(net.training and not net[0]._forward_post_hooks)
        self.assertRaises(ValueError, paddle.summary, net, (None, 4, -1, 9))

    def test_summary_of_a_recurrent_layer_and_of_several_inputs(self):
        self.assertEqual(
            printed(paddle.summary, nn.LSTM(2, 3), input=paddle.ones([1, 4, 2]))[0]["total_params"],
            84,
        )
        self.assertEqual(
            printed(paddle.summary, nn.Bilinear(2, 3, 4), [(1, 2), (1, 3)])[0]["total_params"], 28
        )

    def test_flops_undoes_to_static(self):
        net = paddle.jit.to_static(self.net())
        printed(paddle.flops, net, [1, 4, 10, 10])
        self.assertIs(net.forward.__func__, nn.Sequential.forward)

    def test_flops(self):
        def count(layer, inputs, output):
            layer.total_ops += 1000

        self.assertEqual(printed(paddle.flops, self.net(), [2, 4, 10, 10])[0], 19728)
        total, text = printed(paddle.flops, self.net(), [2, 4, 10, 10], {nn.Flatten: count}, True)
        self.assertEqual(total, 19728 + 1000)
        self.assertIn("conv2d_0       | [2, 4, 10, 10] | [2, 6, 8, 8] |  114   | 14592 |", text)
