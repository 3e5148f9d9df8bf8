import random
import unittest
from collections import ChainMap, Counter, OrderedDict, UserList, defaultdict, deque, namedtuple


class Deque(unittest.TestCase):
    def test_an_iterator_sees_assignments_and_refuses_any_other_change(self):
        queue = deque([1, 2, 3], maxlen=3)
        items = iter(queue)
        next(items)
        queue[1] = 9
        self.assertEqual(next(items), 9)
        for change in queue.rotate, lambda: queue.append(0), lambda: queue.appendleft(queue.pop()):
            for items in iter(queue), reversed(queue):
                change()
                self.assertRaises(RuntimeError, next, items)

    def test_a_subclass_may_use_any_private_name(self):
        class Window(deque):
            def __init__(self, items):
                super().__init__(items)
                self._items = self._maxlen = self._front = self._back = "mine"

        self.assertEqual((list(Window([1, 2])), Window([1]).maxlen), ([1, 2], None))

    def test_agrees_with_a_list_while_growing_and_shrinking(self):
        choices = random.Random(1)
        queue, model = deque(range(600)), list(range(600))
        for step in range(2500):
            action = choices.randrange(8)
            if action == 0 or not model:
                queue.append(step), model.append(step)
            elif action == 1:
                queue.appendleft(step), model.insert(0, step)
            elif action < 4:
                self.assertEqual(queue.pop(), model.pop())
            elif action < 6:
                self.assertEqual(queue.popleft(), model.pop(0))
            else:
                index = choices.randrange(-len(model), len(model))
                self.assertEqual(queue[index], model[index])
                queue[index] = model[index] = -step
            if step % 100 == 0:
                self.assertEqual((list(queue), list(reversed(queue))), (model, model[::-1]))

    def test_a_full_deque_drops_from_the_other_end(self):
        window = deque(range(5), maxlen=3)
        window.appendleft(9)
        self.assertEqual(repr(window), "deque([9, 2, 3], maxlen=3)")
        self.assertEqual(list(window + deque([7])), [2, 3, 7])
        self.assertRaises(IndexError, window.insert, 0, 1)

    def test_rotates_both_ways(self):
        for steps, expected in [(1, "eabcd"), (-1, "bcdea"), (13, "cdeab"), (0, "abcde")]:
            letters = deque("abcde")
            letters.rotate(steps)
            self.assertEqual("".join(letters), expected)

    def test_refuses_misuse(self):
        queue = deque([1, 2])
        self.assertRaises(IndexError, deque().pop)
        self.assertRaises(TypeError, lambda: queue[:1])
        self.assertRaises(TypeError, hash, queue)
        self.assertRaises(ValueError, queue.remove, 3)
        self.assertRaises(RuntimeError, lambda: [queue.append(x) for x in queue])

    def test_shows_itself_once(self):
        queue = deque([1])
        queue.append(queue)
        self.assertEqual(repr(queue), "deque([1, [...]])")


class NamedTuple(unittest.TestCase):
    def test_is_a_tuple_with_names(self):
        Point = namedtuple("Point", "x, y z", defaults=[0])
        point = Point(1, y=2)
        self.assertEqual((point, point.y, Point.__module__), ((1, 2, 0), 2, __name__))
        self.assertEqual(repr(point._replace(z=5)), "Point(x=1, y=2, z=5)")
        self.assertEqual(Point._make("abc")._asdict(), {"x": "a", "y": "b", "z": "c"})
        self.assertRaises(AttributeError, setattr, point, "x", 3)
        self.assertRaises(ValueError, point._replace, w=1)
        with self.assertRaisesRegex(TypeError, "missing 1 required positional argument: 'y'"):
            Point(1)

    def test_rejects_or_renames_bad_fields(self):
        for fields in (["def"], ["_a"], ["a", "a"], ["a=1"]):
            self.assertRaises(ValueError, namedtuple, "T", fields)
        self.assertEqual(namedtuple("T", "a def a", rename=True)._fields, ("a", "_1", "_2"))


class Dictionaries(unittest.TestCase):
    def test_ordered_dict_moves_keys_and_compares_order(self):
        table = OrderedDict.fromkeys("abc", 0)
        table.move_to_end("a")
        table.move_to_end("c", last=False)
        self.assertEqual(repr(table), "OrderedDict([('c', 0), ('b', 0), ('a', 0)])")
        self.assertEqual(repr(table.keys()), "odict_keys(['c', 'b', 'a'])")
        self.assertEqual((table.items() & {("a", 0)}, len(table.values())), ({("a", 0)}, 3))
        self.assertNotEqual(table, OrderedDict.fromkeys("abc", 0))
        self.assertEqual(table, dict.fromkeys("abc", 0))
        self.assertEqual((table.popitem(last=False), table.popitem()), (("c", 0), ("a", 0)))

    def test_ordered_dict_tells_a_subclass_of_each_insertion(self):
        class Doubling(OrderedDict):
            def __setitem__(self, key, value):
                super().__setitem__(key, 2 * value)

        table = Doubling(a=1)
        table.update([("b", 2)])
        table.setdefault("c", 3)
        self.assertEqual(list(table.values()), [2, 4, 6])

    def test_defaultdict_fills_only_on_subscript(self):
        groups = defaultdict(list)
        groups["a"].append(1)
        self.assertIsNone(groups.get("b"))
        self.assertEqual(repr(groups | {"c": 2}), "defaultdict(<class 'list'>, {'a': [1], 'c': 2})")
        self.assertRaises(KeyError, lambda: defaultdict()["a"])

    def test_counter_is_a_multiset(self):
        a, b = Counter("abracadabra"), Counter(a=1, b=3, z=1)
        self.assertEqual((a.most_common(2), a["q"], a.total()), ([("a", 5), ("b", 2)], 0, 11))
        self.assertEqual(repr(a - b), "Counter({'a': 4, 'r': 2, 'c': 1, 'd': 1})")
        self.assertEqual(sorted((a & b).elements()), ["a", "b", "b"])
        self.assertEqual(((a | b)["b"], (a + b)["b"], -Counter(x=-2, y=1)), (3, 5, {"x": 2}))
        self.assertTrue(a & b < a and not a <= b and Counter(x=0) == Counter())

    def test_chain_map_reads_all_layers_and_writes_the_first(self):
        base = {"a": 1, "b": 2}
        chain = ChainMap(base).new_child()
        chain["b"] = 3
        self.assertEqual((dict(chain), base["b"]), ({"a": 1, "b": 3}, 2))
        self.assertEqual(repr(chain.parents), "ChainMap({'a': 1, 'b': 2})")
        self.assertRaises(KeyError, chain.pop, "a")


class Wrappers(unittest.TestCase):
    def test_user_list_keeps_its_class(self):
        class Stack(UserList): ...

        stack = [0] + Stack([3, 1, 2])[1:] * 2
        stack.sort(reverse=True)
        self.assertIs(type(stack), Stack)
        self.assertEqual(stack, [2, 2, 1, 1, 0])


if __name__ == "__main__":
    unittest.main()
