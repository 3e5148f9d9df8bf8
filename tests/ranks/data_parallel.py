"""`DataParallel` and what goes with it. The gradients are those that Paddle gives on gloo."""

import unittest

import paddle
import sotto
from paddle import distributed as dist
from paddle import io, nn
from paddle.distributed.fleet.utils import recompute

dist.init_parallel_env()
RANK, COUNT = dist.get_rank(), dist.get_world_size()
OWN, MEAN = RANK + 1, (COUNT + 1) / 2
X = paddle.full([1, 1], OWN)


class Net(nn.Layer):
    def __init__(self):
        super().__init__()
        self.a, self.b, self.unused = [nn.Linear(1, 1, bias_attr=False) for _ in range(3)]
        self.register_buffer("count", paddle.to_tensor(RANK))

    def forward(self, x, uses_both=True):
        return self.a(x) + self.b(x) if uses_both else self.a(x)


def gradients(model):
    return [None if p.grad is None else p.grad.item() for p in model.parameters()]


def of_all_ranks(x):
    parts = []
    dist.all_gather(parts, x)
    return parts


class Averaging(unittest.TestCase):
    def test_all_begin_as_rank_0(self):
        net = Net()
        first = of_all_ranks(net.a.weight)
        self.assertNotEqual(first[0].item(), first[1].item())
        paddle.DataParallel(net)
        self.assertEqual((net.a.weight.item(), net.count.item()), (first[0].item(), 0))

    def test_gradients_accumulate_and_no_sync_waits(self):
        model = paddle.DataParallel(Net())
        model(X).backward()
        self.assertEqual(gradients(model), [MEAN, MEAN, None])
        with model.no_sync():
            model(X).backward()
        self.assertEqual(gradients(model)[0], MEAN + OWN)
        paddle.autograd.backward([model(X)])
        self.assertEqual(gradients(model)[0], 3 * MEAN)
        model._layers(X).backward()
        self.assertEqual(gradients(model)[0], 3 * MEAN + OWN)

    def test_each_way_to_clear_gradients(self):
        model = paddle.DataParallel(Net())
        for set_to_zero in True, False, True, True:
            model(X).backward()
            self.assertEqual(gradients(model)[0], MEAN)
            model.clear_gradients(set_to_zero)

    def test_a_part_that_is_recomputed(self):
        class Frugal(Net):
            def forward(self, x):
                return recompute(self.a, x * self.b.weight)

        model = paddle.DataParallel(Frugal())
        model(X).backward()
        a, b, _ = [p.item() for p in model.parameters()]
        self.assertAlmostEqual(gradients(model)[0], MEAN * b, 5)
        self.assertAlmostEqual(gradients(model)[1], MEAN * a, 5)

    def test_a_pass_through_another_model_leaves_this_one_waiting(self):
        one, other = paddle.DataParallel(Net()), paddle.DataParallel(Net())
        first, second = one(X), other(X)
        second.backward()
        self.assertEqual((gradients(one)[0], gradients(other)[0]), (None, MEAN))
        first.backward()
        self.assertEqual(gradients(one)[0], MEAN)

    def test_parameters_that_only_some_ranks_use(self):
        model = paddle.DataParallel(Net(), find_unused_parameters=True)
        model(X, RANK == 0).backward()
        self.assertEqual(gradients(model), [MEAN, 1 / COUNT, None])
        model.clear_gradients()
        model(X, RANK == 0).backward()
        model(X).backward()
        self.assertEqual(gradients(model), [2 * MEAN, MEAN + 1 / COUNT, None])

    def test_a_whole_step_is_one_graph(self):
        model = paddle.DataParallel(Net())
        step = paddle.jit.to_static(lambda x: model(x).backward())
        with sotto.no_breaks(), sotto.max_translations(2):
            for _ in range(4):
                step(X)
        self.assertEqual(gradients(model), [4 * MEAN, 4 * MEAN, None])

    def test_the_sampler_deals_each_example_to_one_rank(self):
        own = [i for batch in io.DistributedBatchSampler(range(8), 2, shuffle=True) for i in batch]
        dealt = paddle.concat(of_all_ranks(paddle.to_tensor(own)))
        self.assertEqual(sorted(dealt.tolist()), list(range(8)))

    def test_a_loader_may_have_workers(self):
        data = io.TensorDataset([paddle.arange(8)])
        sampler = io.DistributedBatchSampler(data, 1)
        total = sum(x for (x,) in io.DataLoader(data, batch_sampler=sampler, num_workers=2))
        dist.all_reduce(total)
        self.assertEqual(total.item(), 28)

    def test_a_worker_is_no_rank(self):
        loader = io.DataLoader(range(2), collate_fn=lambda _: dist.barrier(), num_workers=1)
        self.assertRaisesRegex(RuntimeError, "a forked process", list, loader)


class Statistics(unittest.TestCase):
    def outcome(self, layer, x, weights):
        x = x.detach().clone()
        x.stop_gradient = False
        y = layer(x)
        (y * weights).sum().backward()
        return y, x.grad

    def test_sync_batch_norm_is_batch_norm_of_the_whole_batch(self):
        paddle.seed(1)
        sizes = list(range(1, COUNT + 1))
        whole, weights = paddle.randn([2, sum(sizes), 2, 3, 3])
        plain, shared = nn.BatchNorm2D(2), nn.SyncBatchNorm(2)
        own = whole.split(sizes)[RANK], weights.split(sizes)[RANK]
        found = self.outcome(shared, *own)
        for mine, wanted in zip(found, self.outcome(plain, whole, weights), strict=True):
            self.assertTrue(paddle.allclose(mine, wanted.split(sizes)[RANK], atol=1e-5))
        self.assertTrue(paddle.allclose(shared._variance, plain._variance))
        with sotto.no_breaks(), sotto.record() as events:
            captured = self.outcome(paddle.jit.to_static(lambda x: shared(x)), *own)
        sotto.assert_same(captured, found)
        self.assertEqual(events.backward_runs, 1)


unittest.main()
