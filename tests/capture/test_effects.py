"""Writes to what is outside the trace, and objects that leave it."""

import collections
import dataclasses

import paddle
from harness import CaptureCase, scenario

total = 0
Point = collections.namedtuple("Point", "x y")


class Box:
    made = 0

    def __init__(self, value):
        self.value = value
        Box.made += 1


class Child(Box):
    pass


class Pair:
    __slots__ = ("left", "right")


class Tagged(list):
    pass


@dataclasses.dataclass(frozen=True)
class Key:
    name: str


class Mortal:
    def __init__(self, log):
        self.log = log

    def __del__(self):
        self.log.append("died")


def vector(*values):
    return paddle.to_tensor([float(v) for v in values])


class Writes(CaptureCase):
    @scenario(translations=1)
    def test_append_does_not_depend_on_the_length(wrap):
        log = []
        note = wrap(lambda log, x: log.append(x * 2))
        for i in range(4):
            note(log, vector(i))
        return log

    @scenario(translations=1)
    def test_setting_a_key_does_not_depend_on_the_others(wrap):
        def put(table, x):
            table["last"] = x + 1

        tables = [{}, {"a": 1}, {"last": 0, "z": 2}]
        for table in tables:
            wrap(put)(table, vector(1))
        return tables

    @scenario()
    def test_reads_see_earlier_writes(wrap):
        def shuffle(items, table):
            items.append(items[0] + 1)
            table["n"] = len(items), items[-1]
            del table["a"]
            table["a"] = table.pop("b", None)
            return items[-1], items[-2], list(table.items())

        states = [([1], {"a": 1, "b": 2}), ([5, 6], {"b": 0, "a": 3}), ([7, 8, 9], {"a": 4})]
        return [wrap(shuffle)(*state) for state in states], states

    @scenario()
    def test_any_change_to_a_list(wrap):
        def rearrange(items):
            items.append(0)
            items.sort()
            items[1] += 10
            items.insert(0, items.pop())
            del items[2:3]

        lists = [[3, 1, 2], [3, 1, 2], Tagged([9, 8, 7]), [4, 5]]
        for items in lists:
            wrap(rearrange)(items)
        return lists

    @scenario()
    def test_sets_and_bytearrays(wrap):
        def mark(seen, data, key):
            fresh = key not in seen
            seen.add(key)
            seen.discard(0)
            data.append(len(seen))
            return fresh

        seen, data = {0, 1}, bytearray()
        calls = [(seen, data, 1), (seen, data, 2), ({0, 1}, bytearray(), 1), (seen, data, 2)]
        return [wrap(mark)(*args) for args in calls], calls

    @scenario()
    def test_keys_with_their_own_equality(wrap):
        def count(table, name):
            table[Key(name)] = table.get(Key(name), 0) + 1
            table["plain"] = len(table)

        tables = [{}, {}, {Key("a"): 5}]
        for table in tables * 2:
            wrap(count)(table, "a")
        return tables

    @scenario()
    def test_attributes_slots_and_class_attributes(wrap):
        def update(box, pair):
            box.value, box.extra = box.value + 1, Child.made
            pair.left, pair.right = pair.right, Box(pair.left)
            del box.gone
            return Child.made, hasattr(box, "gone")

        Box.made, box, pair, results = 0, Box(1), Pair(), []
        for _ in range(3):
            box.gone, pair.left, pair.right = None, 1, 2
            results.append(wrap(update)(box, pair))
        return results, box, pair, Box.made

    @scenario(translations=2)
    def test_globals_and_cells(wrap):
        global total
        total = calls = 0

        def tick():
            global total
            nonlocal calls
            calls += 1
            total += calls

        for _ in range(5):
            wrap(tick)()
        return total, calls

    @scenario()
    def test_library_containers(wrap):
        def use(queue, groups, ordered, x):
            queue.append(x + 1)
            groups["all"].append(queue.popleft())
            ordered.move_to_end(next(iter(ordered)))

        state = (
            collections.deque([0]),
            collections.defaultdict(list),
            collections.OrderedDict(a=1, b=2),
        )
        for i in range(3):
            wrap(use)(*state, vector(i))
        return list(state[0]), state[1], list(state[2])

    @scenario()
    def test_in_place_ops_reach_every_view(wrap):
        def bump(x, rows):
            rows[0].add_(x)
            rows[:, 1] = rows[:, 0] * 2
            return rows[1], rows.sum()

        rows = paddle.ones([2, 2])
        column = rows[:, 1]
        results = [wrap(bump)(vector(i, i), rows) for i in range(3)]
        results[0][0].add_(vector(100, 100))
        return results, rows, column


class Aliasing(CaptureCase):
    @scenario(translations=2)
    def test_an_input_changes_its_shape_in_place(wrap):
        def flatten(x):
            paddle.reshape_(x, [-1]).add_(paddle.ones([]))
            return x.unsqueeze_(0) * 2, x

        inputs = [paddle.ones([rows, 2]) * rows for rows in (2, 3, 4)]
        views = [x[1:] for x in inputs]
        return [wrap(flatten)(x) for x in inputs], inputs, views

    @scenario(translations=2)
    def test_an_input_that_changes_its_shape_may_be_another(wrap):
        flatten = wrap(lambda x, y: (y.shape, x.flatten_().shape, y * 2))
        x = paddle.ones([2, 2])
        return flatten(paddle.ones([2, 2]), paddle.ones([2, 2])), flatten(x, x)

    @scenario(translations=1)
    def test_an_input_that_changes_its_shape_keeps_its_history(wrap):
        w = paddle.to_tensor([[1.0, 2.0], [3.0, 4.0]], stop_gradient=False)
        x = (w * w).T
        wrap(lambda x: x.flatten_().scale_(2.0))(x)
        x[1:].sum().backward()
        return x, w.grad

    @scenario(translations=2)
    def test_a_written_object_may_be_one_that_is_read(wrap):
        def touch(a, b):
            a.value = 7
            return b.value == 7

        same = Box(0)
        return [wrap(touch)(*pair) for pair in [(Box(0), Box(0)), (same, same), (Box(0), Box(0))]]

    @scenario(translations=2)
    def test_objects_that_were_the_same_may_differ(wrap):
        same = [1]
        concatenate = wrap(lambda a, b: (a[0], b[0], a is b))
        return concatenate(same, same), concatenate([1], [2])

    @scenario(translations=1)
    def test_objects_that_are_only_read_may_coincide(wrap):
        same = [1]
        add = wrap(lambda a, b: a[0] + b[0])
        return add([1], [1]), add(same, same)

    @scenario(translations=2)
    def test_identity_tests(wrap):
        same = wrap(lambda a, b: a is b)
        box = Box(0)
        return same(Box(0), Box(0)), same(box, box), same(Box(1), box)

    @scenario(breaks=["aliased-write"])
    def test_inputs_that_share_memory(wrap):
        def bump(a, b):
            a.add_(a)
            return b + 0

        base = vector(1, 2)
        return wrap(bump)(vector(1, 2), vector(1, 2)), wrap(bump)(base, base[:]), base


class Escaping(CaptureCase):
    @scenario(translations=1)
    def test_each_hit_makes_new_objects_with_sharing_and_cycles(wrap):
        def build(x, given):
            shared = [x + 1]
            root = {"a": shared, "b": shared, "given": given, "point": Point(x, {1, 2})}
            root["self"] = root
            return root

        given = [[], []]
        first, second = (wrap(build)(vector(i), given[i]) for i in range(2))
        first["a"].append(0)
        first["point"].y.add(3)
        facts = first["a"] is first["b"], first["self"] is first, second["given"] is given[1]
        return first, second, facts

    @scenario(translations=1)
    def test_closures_keep_their_own_cells(wrap):
        def make(x):
            def step():
                nonlocal x
                x = x + 1
                return x

            return step

        a, b = wrap(make)(vector(0)), wrap(make)(vector(10))
        return a(), a(), b()

    @scenario(translations=1)
    def test_suspended_generators_and_iterators_carry_on(wrap):
        def start(x, table, log):
            def values():
                try:
                    yield from (x + 1, x + 2)
                finally:
                    log.append("closed")

            generator, keys = values(), iter(table)
            return next(generator), next(keys), generator, keys

        holed = {"gone": 0, "a": 1, "b": 2}
        del holed["gone"]
        log = []
        results = [wrap(start)(vector(1), table, log) for table in ({"a": 1, "b": 2}, holed)]
        before = list(log)
        return before, [(a, b, list(c), list(d)) for a, b, c, d in results], log

    @scenario()
    def test_an_abandoned_generator_is_closed_once(wrap):
        def abandon(log):
            def values():
                try:
                    yield 1
                finally:
                    log.append("closed")

            generator = values()
            log.append(next(generator))

        log = []
        for _ in range(2):
            wrap(abandon)(log)
        return log

    @scenario(translations=1)
    def test_the_cache_keeps_no_input_alive(wrap):
        log = []
        wrap(lambda mortal: [mortal, mortal.log])(Mortal(log))
        return log[:]

    @scenario(breaks=["object-identity"])
    def test_a_new_object_as_a_key(wrap):
        def index(x):
            box = Box(x)
            return {box: 1}, box

        return [table[box] for table, box in (wrap(index)(1) for _ in range(2))]
