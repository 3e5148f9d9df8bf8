"""What each collective gives, eager and captured. Every rank runs every test, in one order."""

import os
import unittest
import warnings

import paddle
import sotto
from paddle import distributed as dist
from paddle.jit.sot.opcode_translator.executor.executor_cache import OpcodeExecutorCache

WORLD = dist.init_parallel_env()
RANK, COUNT = dist.get_rank(), dist.get_world_size()
DTYPES = "bool uint8 int8 int16 int32 int64 float16 bfloat16 float32 float64 complex64 complex128"


def of_rank(rank, dtype="float32", shape=(2, 3)):
    places = paddle.arange(paddle.zeros(shape).size).reshape(shape)
    return ((places + rank) % 3 * (rank + 1)).astype(dtype)


class Case(unittest.TestCase):
    def both(self, function, *inputs):
        """The result, which is the same captured with no break."""
        eager = function(*[x.clone() for x in inputs])
        captured = paddle.jit.to_static(function)
        with sotto.no_breaks():
            for _ in range(2):
                sotto.assert_same(captured(*[x.clone() for x in inputs]), eager)
        return eager


def all_gathered(x, group=None):
    parts = []
    dist.all_gather(parts, x, group)
    return paddle.concat(parts)


def all_reduced(x, op=dist.ReduceOp.SUM, group=None):
    dist.all_reduce(x, op, group)
    return x


class Gathering(Case):
    def test_all_gather_is_the_concatenation_for_every_dtype(self):
        for dtype in DTYPES.split():
            found = self.both(lambda x: all_gathered(x), of_rank(RANK, dtype))
            sotto.assert_same(found, paddle.concat([of_rank(r, dtype) for r in range(COUNT)]))

    def test_empty_strided_and_large_tensors(self):
        for shape in (0, 3), (300, 700):
            found = self.both(lambda x: all_gathered(x.T), of_rank(RANK, shape=shape))
            wanted = paddle.concat([of_rank(r, shape=shape).T for r in range(COUNT)])
            sotto.assert_same(found, wanted)

    def test_given_tensors_are_filled(self):
        parts, whole = [paddle.zeros([]) for _ in range(COUNT)], paddle.zeros([COUNT, 1])
        last = parts[-1]
        dist.all_gather(parts, paddle.to_tensor(RANK + 0.5))
        dist.all_gather(whole, paddle.full([1, 1], RANK))
        self.assertEqual(last.item(), COUNT - 0.5)
        self.assertEqual(whole.tolist(), [[r] for r in range(COUNT)])

    def test_gather_serves_one_rank(self):
        parts = []
        dist.gather(paddle.to_tensor(RANK), parts, dst=1)
        self.assertEqual([int(x) for x in parts], list(range(COUNT)) if RANK == 1 else [])

    def test_sizes_stay_symbolic(self):
        captured = paddle.jit.to_static(lambda x: all_gathered(x * 2))
        with sotto.max_translations(2):
            for rows in range(2, 7):
                self.assertEqual(captured(paddle.ones([rows, 2])).shape, [rows * COUNT, 2])

    def test_objects(self):
        found, sent, dealt = [], [{"rank": RANK}, None], []
        dist.all_gather_object(found, "é" * RANK)
        dist.broadcast_object_list(sent, 1)
        dist.scatter_object_list(dealt, [(r,) for r in range(COUNT)] if RANK == 0 else None)
        self.assertEqual(found, ["é" * r for r in range(COUNT)])
        self.assertEqual((sent, dealt), ([{"rank": 1}, None], [(RANK,)]))


class Reducing(Case):
    def test_each_op_for_every_dtype(self):
        ops = {"SUM": "sum", "MAX": "max", "MIN": "min", "PROD": "prod"}
        for dtype in DTYPES.split()[:-2]:
            values = [paddle.to_tensor([r % 2, 1, r % 3, 0]) for r in range(COUNT)]
            rows = paddle.stack(values).astype(dtype).astype("int64")

            def each(x):
                return [all_reduced(x.clone(), getattr(dist.ReduceOp, op)) for op in ops]

            wanted = [getattr(rows, name)(0).astype(dtype) for name in ops.values()]
            sotto.assert_same(self.both(each, values[RANK].astype(dtype)), wanted)

    def test_the_mean_and_complex_sums(self):
        mean = all_reduced(paddle.to_tensor(float(RANK)), dist.ReduceOp.AVG)
        self.assertEqual(mean.item(), (COUNT - 1) / 2)
        self.assertEqual(all_reduced(paddle.to_tensor(1j)).item(), COUNT * 1j)

    def test_a_sum_goes_in_the_order_of_ranks(self):
        terms = [1e8, 1.0, -1e8, 1.0][:COUNT]
        total = self.both(lambda x: all_reduced(x), paddle.to_tensor(terms[RANK]))
        self.assertEqual(total.item(), 1e8 if COUNT == 2 else 1.0)

    def test_reduce_changes_one_rank(self):
        x = paddle.ones([])
        dist.reduce(x, 1)
        self.assertEqual(x.item(), COUNT if RANK == 1 else 1)

    def test_reduce_scatter(self):
        def share(x):
            own = paddle.empty([2])
            dist.reduce_scatter(own, [x * r for r in range(COUNT)])
            return own

        self.assertEqual(self.both(share, paddle.ones([2])).tolist(), [RANK * COUNT] * 2)

    def test_autograd_does_not_see_the_write(self):
        x = paddle.to_tensor(1.0, stop_gradient=False)
        y = x * x
        z = y * y
        dist.all_reduce(y)
        (3 * y + z).backward()
        self.assertEqual(x.grad.item(), 6 + 4 * COUNT)


class Moving(Case):
    def test_broadcast_for_every_dtype(self):
        def spread(x):
            dist.broadcast(x, 1)
            dist.barrier()
            return x

        for dtype in DTYPES.split():
            sotto.assert_same(self.both(spread, of_rank(RANK, dtype)), of_rank(1, dtype))

    def test_scatter_and_alltoall(self):
        def deal(x):
            own, received, single = paddle.empty([]), [], paddle.empty([COUNT])
            dist.scatter(own, list(x) if RANK == 1 else None, src=1)
            dist.alltoall(received, list(x))
            dist.alltoall_single(single, x)
            return own, paddle.stack(received), single

        own, received, single = self.both(deal, paddle.arange(COUNT, dtype="float32") + 10 * RANK)
        self.assertEqual(own.item(), 10 + RANK)
        self.assertEqual(received.tolist(), [10 * r + RANK for r in range(COUNT)])
        sotto.assert_same(single, received)

    def test_send_and_recv(self):
        def swap(x):
            other = paddle.empty_like(x)
            for sender in 0, 1:
                dist.send(x, RANK ^ 1) if RANK % 2 == sender else dist.recv(other, RANK ^ 1)
            return other

        sotto.assert_same(self.both(swap, of_rank(RANK)), of_rank(RANK ^ 1))


class Groups(Case):
    def test_the_world(self):
        self.assertEqual((WORLD.rank, WORLD.nranks, WORLD.id), (RANK, COUNT, 0))
        self.assertIs(dist.init_parallel_env(), WORLD)
        self.assertIsInstance(WORLD, dist.collective.Group)
        self.assertEqual(os.environ["PADDLE_TRAINER_ID"], str(RANK))
        self.assertEqual(dist.ParallelEnv().world_size, COUNT)

    def test_only_members_take_part(self):
        ends = dist.new_group([COUNT - 1, 0])
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            total = all_reduced(paddle.to_tensor(RANK + 1), group=ends).item()
        is_member = RANK in (0, COUNT - 1)
        self.assertEqual(total, COUNT + 1 if is_member else RANK + 1)
        self.assertEqual((dist.get_world_size(ends), len(caught)), (2, 0) if is_member else (-1, 1))

    def test_wrong_arguments_are_met_before_any_rank_waits(self):
        x = paddle.ones([2])
        self.assertRaisesRegex(ValueError, "rank 9 is not in", dist.broadcast, x, 9)
        self.assertRaisesRegex(ValueError, "1 tensors for", dist.reduce_scatter, x, [x])
        self.assertRaisesRegex(ValueError, "not all among", dist.new_group, [0, 9])

    def test_unseeded_ranks_draw_other_numbers(self):
        self.assertEqual(len(set(all_gathered(paddle.rand([1])).tolist())), COUNT)


class ExactlyOnce(unittest.TestCase):
    """Rank 0 alone captures, so a collective too many or too few would put it at odds."""

    def call(self, function, *inputs):
        return (paddle.jit.to_static(function) if RANK == 0 else function)(*inputs)

    def test_equal_and_unused_collectives_all_happen(self):
        def repeat(x):
            all_gathered(x), all_gathered(x)
            dist.barrier(), dist.barrier()
            return all_gathered(x).sum()

        self.assertEqual(self.call(repeat, paddle.ones([1])).item(), COUNT)

    def test_an_entry_that_fails_after_one(self):
        def pick(x, index):
            return all_reduced(x * 2)[index]

        for index in 0, 5, 1:
            try:
                found = self.call(pick, paddle.ones([2]), paddle.to_tensor([index])).item()
            except IndexError:
                found = None
            self.assertEqual(found, None if index == 5 else 2 * COUNT)

    def test_an_entry_that_fails_before_one(self):
        def pick(x, index):
            return x[index], all_reduced(x * 2)

        if RANK == 0:
            self.assertRaises(IndexError, self.call, pick, paddle.ones([2]), paddle.to_tensor([5]))
        self.assertEqual(all_gathered(paddle.ones([1])).shape, [COUNT])

    def test_a_size_that_other_ranks_decide(self):
        def chosen(x):
            total = all_reduced(x + 0)
            return all_reduced(total[total > 0] * 2)

        with sotto.no_breaks():
            for values in [0, 0, 0], [1, 0, 0], [1, 1, 1]:
                found = self.call(chosen, paddle.to_tensor(values))
                self.assertEqual(found.tolist(), [2 * COUNT**2] * sum(values))

    def test_a_break_at_any_instruction(self):
        for steps in range(0, 400, 7):

            def twice(x):
                return all_gathered(all_reduced(x + 1))

            with sotto.forced_break(steps + 1):
                self.assertEqual(self.call(twice, paddle.zeros([1])).tolist(), [COUNT] * COUNT)
            OpcodeExecutorCache().clear()


unittest.main()
