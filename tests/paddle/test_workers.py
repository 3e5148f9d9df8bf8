"""The workers of a DataLoader are processes."""

import dataclasses
import os
import unittest

import numpy as np
import paddle
from paddle import io
from refusals import refusal

LOG = []


class Calling(io.Dataset):
    def __init__(self, function):
        self.function = function

    def __len__(self):
        return 4

    def __getitem__(self, place):
        return self.function(place)


def loaded(function, **options):
    return list(io.DataLoader(Calling(function), batch_size=None, num_workers=2, **options))


@dataclasses.dataclass
class Sample:
    name: str
    boxes: object


class Trouble(Exception):
    def __init__(self, what, where):
        super().__init__(f"{what} at {where}")


class Workers(unittest.TestCase):
    def test_what_one_writes_is_its_own(self):
        array, tensor = np.zeros(1), paddle.zeros([1])

        def write(place):
            LOG.append(place)
            array[0] += 1
            tensor[0] += 1
            return list(LOG), float(array[0]), tensor.item()

        self.assertEqual(loaded(write), [[[0], 1, 1], [[1], 1, 1], [[0, 2], 2, 2], [[1, 3], 2, 2]])
        self.assertEqual((LOG, array[0], tensor.item()), ([], 0, 0))

    def test_one_that_persists_misses_what_the_program_writes_later(self):
        for persists, expected in ((False, 2), (True, 1)):
            state = {"epoch": 1}
            dataset = Calling(lambda _, state=state: state["epoch"])
            loader = io.DataLoader(dataset, num_workers=1, persistent_workers=persists)
            list(loader)
            state["epoch"] = 2
            self.assertEqual([batch.item() for batch in loader], [expected] * 4)

    def test_objects_come_back_as_pickle_would_bring_them(self):
        def sample(place):
            boxes = {place: (np.ones((0, 2), "int8"), np.float32(place), paddle.to_tensor([1j]))}
            return Sample(str(place), boxes), {2**70}

        last, large = loaded(sample)[-1]
        none, number, tensor = last.boxes[3]
        self.assertEqual((last.name, large, tensor.tolist()), ("3", {2**70}, [1j]))
        self.assertEqual(
            (none.shape, none.dtype, repr(number)), ((0, 2), "int8", "np.float32(3.0)")
        )
        self.assertRaises(TypeError, loaded, lambda _: lambda: 0)

    def test_an_exception_keeps_its_class_or_else_its_message(self):
        def trouble(place):
            raise Trouble("stuck", place)

        self.assertRaises(KeyError, loaded, {}.__getitem__)
        self.assertRaisesRegex(Exception, "stuck at 0", loaded, trouble)

    def test_what_no_report_would_show_is_refused(self):
        def swallow(place):
            try:
                return np.ones(1, "uint16")
            except NotImplementedError:
                return place

        self.assertIn("uint16", refusal(loaded, swallow))
        captured = paddle.jit.to_static(lambda place: paddle.ones([place]))
        self.assertIn("worker", refusal(loaded, captured))

    def test_they_end_with_the_pass(self):
        batches = iter(io.DataLoader(Calling(lambda _: os.getpid()), num_workers=2))
        processes = {batch.item() for batch in batches}
        self.assertEqual([os.path.exists(f"/proc/{each}") for each in processes], [False, False])

    def test_a_stream_ends_in_its_worker(self):
        class Stream(io.IterableDataset):
            def __iter__(self):
                return iter(range(3))

        loader = io.DataLoader(Stream(), batch_size=2, num_workers=1)
        self.assertEqual([batch.tolist() for batch in loader], [[0, 1], [2]])

    def test_workers_take_turns_until_each_stream_has_ended(self):
        class Stream(io.IterableDataset):
            def __iter__(self):
                worker = io.get_worker_info().id
                return iter(range(10 * worker, 10 * worker + (5, 1, 8)[worker]))

        batches = [batch.tolist() for batch in io.DataLoader(Stream(), batch_size=2, num_workers=3)]
        self.assertEqual(
            batches, [[0, 1], [10], [20, 21], [2, 3], [22, 23], [4], [24, 25], [26, 27]]
        )
