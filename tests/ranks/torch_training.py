"""PyTorch's collectives and wrappers. Every rank runs every test, in one order."""

import copy
import os
import unittest
import warnings

import sotto
import torch
import torch.distributed as dist
from torch import nn
from torch.nn.parallel import DistributedDataParallel

RANK, COUNT = int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])
dist.init_process_group("gloo")


def of_rank(rank):
    return torch.arange(COUNT * 1.0) + 10 * rank


def network(norm=nn.Identity):
    torch.manual_seed(RANK)
    return nn.Sequential(nn.Linear(COUNT, 3, bias=False), norm(3), nn.Tanh(), nn.Linear(3, 1))


def batch(rank):
    return torch.stack([of_rank(rank).sin(), of_rank(rank + 0.3).cos(), of_rank(rank + 0.5).sin()])


def gradients(model):
    return torch.cat([param.grad.flatten() for param in model.parameters()])


class Collectives(unittest.TestCase):
    def test_the_launcher_and_the_group_agree(self):
        found = dist.get_rank(), int(os.environ["LOCAL_RANK"]), dist.get_world_size()
        self.assertEqual(found, (RANK, RANK, COUNT))
        self.assertRaises(ValueError, dist.init_process_group, "gloo")

    def test_each_fills_its_tensors_with_no_break(self):
        def exchange(x):
            total, most, first, mixed = x.clone(), x.clone(), x.clone(), torch.empty(COUNT)
            parts, whole, own = (
                [torch.empty(COUNT) for _ in range(COUNT)],
                x.repeat(COUNT),
                x[:1] * 0,
            )
            dist.all_reduce(total, async_op=True).wait()
            dist.all_reduce(most, dist.ReduceOp.MAX)
            dist.broadcast(first, 1)
            dist.all_gather(parts, x)
            dist.all_gather_into_tensor(whole, x)
            dist.all_to_all_single(mixed, x)
            dist.reduce_scatter_tensor(own, x)
            dist.barrier()
            return total, most, first, torch.stack(parts), whole, mixed, own

        rows = torch.stack([of_rank(rank) for rank in range(COUNT)])
        wanted = rows.sum(0), rows[-1], rows[1], rows, rows.flatten(), rows[:, RANK]
        wanted += (rows[:, RANK].sum(0, True),)
        sotto.assert_same(exchange(of_rank(RANK)), wanted)
        with sotto.no_breaks():
            sotto.assert_same(torch.compile(exchange)(of_rank(RANK)), wanted)

    def test_some_have_one_end(self):
        x, y, bits = of_rank(RANK), torch.empty(()), torch.tensor([1 << RANK])
        parts = [torch.empty(COUNT) for _ in range(COUNT)] if RANK == 0 else None
        dist.gather(x, parts)
        dist.scatter(y, list(x) if RANK == 1 else None, group_src=1)
        dist.reduce(bits, 0, dist.ReduceOp.BOR)
        self.assertEqual(y.item(), 10 + RANK)
        if RANK == 0:
            self.assertEqual((parts[1].tolist(), bits.item()), (of_rank(1).tolist(), 2**COUNT - 1))
            dist.send(x, 1)
        if RANK == 1:
            self.assertEqual((dist.recv(x, 0), x.tolist()), (0, of_rank(0).tolist()))

    def test_objects_cross(self):
        everyone, some, own = [None] * COUNT, [RANK, {"a": of_rank(RANK)}], [None]
        dist.all_gather_object(everyone, {RANK})
        dist.broadcast_object_list(some, 1)
        dist.scatter_object_list(own, everyone[::-1])
        self.assertEqual((everyone, own), ([{r} for r in range(COUNT)], [{COUNT - 1 - RANK}]))
        self.assertEqual((some[0], some[1]["a"][0].item()), (1, 10))

    def test_a_rank_outside_a_group_takes_no_part(self):
        group, x = dist.new_group(list(range(1, COUNT))), torch.ones(1)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            dist.all_reduce(x, group=group)
        self.assertEqual((dist.get_rank(group), x.item()), (RANK - 1, COUNT - 1 if RANK else 1))


class Wrappers(unittest.TestCase):
    def test_replicas_train_as_one_model_on_all_batches(self):
        model = DistributedDataParallel(network())
        alone, everything = copy.deepcopy(model.module), torch.cat([*map(batch, range(COUNT))])

        def stepper(model):
            optimizer = torch.optim.AdamW(model.parameters(), 0.1)

            def step(x):
                model(x).square().mean().backward()
                optimizer.step()
                optimizer.zero_grad()

            return step

        step, lone_step = torch.compile(stepper(model)), stepper(alone)
        for _ in range(3):
            with sotto.no_breaks():
                step(batch(RANK))
            lone_step(everything)
        torch.testing.assert_close(model.module.state_dict(), alone.state_dict())

    def test_gradients_stay_apart_under_no_sync(self):
        model = DistributedDataParallel(network())
        alone = copy.deepcopy(model.module)
        with model.no_sync():
            model(batch(RANK)).sum().backward()
        alone(batch(RANK)).sum().backward()
        sotto.assert_same(gradients(model), gradients(alone))

    def test_buffers_are_those_of_the_first_rank(self):
        model = DistributedDataParallel(network(nn.BatchNorm1d))
        model(batch(RANK)).sum().backward()
        model.eval()(batch(RANK))
        means = [None] * COUNT
        dist.all_gather_object(means, model.module[1].running_mean.tolist())
        self.assertEqual(means, means[:1] * COUNT)

    def test_an_unused_parameter_must_be_looked_for(self):
        for looks in (True, False):
            inner = network()
            inner.spare = nn.Parameter(torch.ones(1))
            model = DistributedDataParallel(inner, find_unused_parameters=looks)
            model(batch(RANK)).sum().backward()
            self.assertIsNone(inner.spare.grad)
            model(batch(RANK)) if looks else self.assertRaises(RuntimeError, model, batch(RANK))

    def test_a_synchronised_norm_sees_all_batches(self):
        alone = DistributedDataParallel(network(nn.BatchNorm1d)).module
        model = nn.SyncBatchNorm.convert_sync_batchnorm(copy.deepcopy(alone))
        DistributedDataParallel(model)(batch(RANK)).square().mean().backward()
        alone(torch.cat([*map(batch, range(COUNT))])).square().mean().backward()
        torch.testing.assert_close(model.state_dict(), alone.state_dict())
        torch.testing.assert_close(gradients(model), gradients(alone))


unittest.main()
