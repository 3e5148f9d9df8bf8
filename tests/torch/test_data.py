"""Datasets, samplers and the loader. The values are PyTorch's."""

import collections
import random
import unittest

import numpy as np
import sotto
import torch
from torch.utils import data

Pair = collections.namedtuple("Pair", "first second")


def listed(batches):
    return [batch.tolist() for batch in batches]


class Stream(data.IterableDataset):
    def __iter__(self):
        info = data.get_worker_info()
        return iter(range(10 * info.id, 10 * info.id + 3 + 2 * info.id))


class Noise(data.Dataset):
    def __len__(self):
        return 2

    def __getitem__(self, place):
        return torch.tensor([random.random(), np.random.rand(), torch.rand(()).item()])


class Collating(unittest.TestCase):
    def test_containers_keep_their_kind_and_numbers_become_tensors(self):
        batch = data.default_collate([{"a": Pair(1, 0.5), "b": (np.ones(1, "int8"), "x")}] * 2)
        halves = torch.tensor([0.5, 0.5], dtype=torch.float64)
        ones = torch.ones(2, 1, dtype=torch.int8)
        sotto.assert_same(batch, {"a": Pair(torch.tensor([1, 1]), halves), "b": [ones, ("x", "x")]})

    def test_samples_must_be_alike(self):
        self.assertRaises(RuntimeError, data.default_collate, [[1], [1, 2]])
        self.assertRaises(TypeError, data.default_collate, [None])


class Loading(unittest.TestCase):
    def test_batches_come_in_the_samplers_order(self):
        joined = data.ConcatDataset([range(3), data.Subset(range(9), [8, 7])])
        self.assertEqual(listed(data.DataLoader(joined, 2)), [[0, 1], [2, 8], [7]])
        loader = data.DataLoader(joined, 2, sampler=[4, 0, 1], drop_last=True)
        self.assertEqual((listed(loader), len(loader)), ([[7, 0]], 1))
        self.assertRaises(ValueError, setattr, loader, "batch_size", 3)
        self.assertRaises(ValueError, data.DataLoader, joined, shuffle=True, sampler=[0])

    def test_a_generator_fixes_the_shuffle_whatever_the_workers(self):
        def order(seed, workers):
            source = torch.Generator().manual_seed(seed)
            loader = data.DataLoader(range(9), 9, True, num_workers=workers, generator=source)
            return listed(loader)[0]

        self.assertEqual(order(1, 0), order(1, 1))
        self.assertNotEqual(order(1, 0), order(2, 0))
        self.assertEqual(sorted(order(1, 0)), list(range(9)))

    def test_workers_take_turns_and_draw_their_own_numbers(self):
        found = listed(data.DataLoader(Stream(), 2, num_workers=2))
        self.assertEqual(found, [[0, 1], [10, 11], [2], [12, 13], [14]])
        first, second = data.DataLoader(Noise(), None, num_workers=2)
        self.assertTrue((first != second).all())

    def test_a_tensor_from_a_worker_keeps_its_class_and_flag(self):
        (found,) = data.DataLoader([torch.nn.Parameter(torch.ones(1))], None, num_workers=1)
        self.assertEqual((type(found), found.requires_grad), (torch.nn.Parameter, True))

    def test_shares_cover_the_dataset(self):
        parts = data.random_split(range(10), [0.35, 0.35, 0.3])
        self.assertEqual([len(part) for part in parts], [4, 3, 3])
        self.assertEqual(sorted(sum(map(list, parts), [])), list(range(10)))
        shares = [list(data.DistributedSampler(range(5), 2, rank, False)) for rank in (0, 1)]
        self.assertEqual(shares, [[0, 2, 4], [1, 3, 0]])
        shares = [list(data.DistributedSampler(range(6), 2, rank)) for rank in (0, 1)]
        self.assertEqual(sorted(shares[0] + shares[1]), list(range(6)))


class OneProcess(unittest.TestCase):
    def test_it_can_be_a_whole_world(self):
        dist, x = torch.distributed, torch.ones(1)
        self.assertRaises(ValueError, dist.get_rank)
        dist.init_process_group("gloo", rank=0, world_size=1)
        self.addCleanup(dist.destroy_process_group)
        dist.all_reduce(x)
        for wrapper in (torch.nn.DataParallel, torch.nn.parallel.DistributedDataParallel):
            model = wrapper(torch.nn.Linear(1, 1, bias=False))
            model(x * 3).backward()
            self.assertEqual(list(model.state_dict()), ["module.weight"])
            self.assertEqual(model.module.weight.grad.item(), 3)
