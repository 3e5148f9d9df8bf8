"""Loaders, metrics and the one process. This file passes under Paddle too."""

import random
import unittest

import numpy as np
import paddle
from paddle import distributed, io, metric


class Squares(io.Dataset):
    def __len__(self):
        return 5

    def __getitem__(self, index):
        return {"x": np.array([index], "float32"), "y": index * index}


class Noise(Squares):
    def __getitem__(self, index):
        return random.randrange(100), np.random.randint(100), paddle.rand([]).item()


class Counting(io.IterableDataset):
    def __iter__(self):
        return (np.array([i]) for i in range(5))


class Loading(unittest.TestCase):
    def test_batches_keep_the_structure_of_a_sample(self):
        loader = io.DataLoader(Squares(), batch_size=2)
        self.assertEqual(len(loader), 3)
        self.assertEqual([batch["y"].tolist() for batch in loader], [[0, 1], [4, 9], [16]])
        first = next(iter(loader))
        self.assertEqual((first["x"].shape, first["x"].dtype), ([2, 1], paddle.float32))

    def test_a_stream_may_drop_its_last_batch(self):
        loader = io.DataLoader(Counting(), batch_size=2, drop_last=True)
        self.assertEqual([batch.tolist() for batch in loader], [[[0], [1]], [[2], [3]]])

    def test_workers_take_turns_with_copies_of_the_dataset(self):
        class Tally(Squares):
            calls = 0

            def __getitem__(self, place):
                self.calls += 1
                return io.get_worker_info().id, self.calls, self.mark

        def start(id):
            io.get_worker_info().dataset.mark = 7 + id

        tally = Tally()
        loader = io.DataLoader(tally, batch_size=2, num_workers=2, worker_init_fn=start)
        self.assertEqual(
            [[field.tolist() for field in batch] for batch in loader],
            [[[0, 0], [1, 2], [7, 7]], [[1, 1], [1, 2], [8, 8]], [[0], [3], [7]]],
        )
        self.assertEqual((tally.calls, io.get_worker_info()), (0, None))

    def test_workers_leave_the_programs_generators_alone(self):
        def draws_after(dataset, **options):
            random.seed(1), np.random.seed(1), paddle.seed(1)
            loader = io.DataLoader(dataset, shuffle=True, num_workers=2, **options)
            drawn = []
            for _ in range(2):
                batches = iter(loader)
                drawn += [np.random.randint(100), *[np.random.randint(100) for _ in batches]]
            return drawn, random.randrange(100), paddle.rand([]).item()

        plain = draws_after(Squares())
        self.assertEqual(plain[:2], ([5, 79, 64, 16, 1, 76, 20, 18, 84, 11, 28, 29], 17))
        self.assertEqual(draws_after(Noise(), worker_init_fn=np.random.seed), plain)

    def test_workers_ask_the_sampler_ahead_of_the_program(self):
        asked = []
        places = ([asked.append(place) or 0] for place in range(9))
        batches = iter(io.DataLoader(Squares(), batch_sampler=places, num_workers=2))
        self.assertEqual([len(asked), next(batches) and len(asked)], [4, 5])

    def test_each_worker_has_generators_of_its_own(self):
        np.random.seed(1)
        batches = [
            [field.item() for field in each] for each in io.DataLoader(Noise(), num_workers=2)
        ]
        self.assertEqual(
            [each[:2] for each in batches], [[57, 33], [74, 77], [66, 21], [53, 43], [41, 48]]
        )
        self.assertEqual(len({each[2] for each in batches}), 5)

    def test_a_batch_has_no_gradient(self):
        samples = io.TensorDataset([paddle.to_tensor([[1.0]], stop_gradient=False)])
        self.assertTrue(next(iter(io.DataLoader(samples)))[0].stop_gradient)

    def test_shuffling_loses_nothing(self):
        batches = io.BatchSampler(Squares(), shuffle=True, batch_size=2)
        self.assertEqual(sorted(sum(batches, [])), [0, 1, 2, 3, 4])

    def test_ranks_get_equal_shares(self):
        shares = [list(io.DistributedBatchSampler(Squares(), 2, 2, rank)) for rank in (0, 1)]
        self.assertEqual(shares, [[[0, 1], [4]], [[2, 3], [0]]])

    def test_datasets_made_of_others(self):
        joined = io.ConcatDataset([Squares(), io.Subset(Squares(), [3, 1])])
        self.assertEqual([joined[i]["y"] for i in (4, 5, -1)], [16, 9, 1])


class Metrics(unittest.TestCase):
    def test_accuracy(self):
        scores = paddle.to_tensor([[0.1, 0.6, 0.3], [0.5, 0.1, 0.4]])
        accuracy = metric.Accuracy((1, 2))
        accuracy.update(accuracy.compute(scores, paddle.to_tensor([[1], [2]])))
        self.assertEqual(accuracy.accumulate(), [0.5, 1])

    def test_two_classes(self):
        scores, labels = np.array([0.1, 0.7, 0.6, 0.4, 0.9]), np.array([0, 1, 0, 1, 0])
        precision, recall, auc = metric.Precision(), metric.Recall(), metric.Auc()
        precision.update(scores, labels)
        recall.update(scores, labels)
        auc.update(np.stack([1 - scores, scores], 1), labels[:, None])
        self.assertEqual(
            [each.accumulate() for each in (precision, recall, auc)], [1 / 3, 0.5, 0.5]
        )


class OneProcess(unittest.TestCase):
    def test_it_is_the_whole_world(self):
        self.assertEqual((distributed.get_rank(), distributed.get_world_size()), (0, 1))
        self.assertFalse(distributed.is_initialized())
