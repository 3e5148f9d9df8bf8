import unittest


class Order(unittest.TestCase):
    """The expected orders are CPython's."""

    def test_colliding_ints(self):
        self.assertEqual(list(set([0, 8, 16, 7])), [0, 8, 16, 7])

    def test_after_growth_and_removal(self):
        numbers = set(i * 37 % 256 for i in range(24))
        numbers -= set(range(0, 256, 3))
        numbers.add(1000)
        self.assertEqual(
            list(numbers), [148, 151, 154, 37, 40, 43, 46, 185, 188, 191, 74, 77, 80, 83, 1000]
        )

    def test_tuples(self):
        self.assertEqual(list(set([(0, 1), (1, 0), (2, 2)])), [(0, 1), (1, 0), (2, 2)])

    def test_pop_goes_round_the_table(self):
        numbers = set([1, 2, 3])
        first = numbers.pop()
        numbers.add(0)
        self.assertEqual([first, numbers.pop(), numbers.pop(), numbers.pop()], [1, 2, 3, 0])
        self.assertRaises(KeyError, numbers.pop)


class Algebra(unittest.TestCase):
    def test_operators_take_only_sets(self):
        a, b = {1, 2}, frozenset([2, 3])
        self.assertEqual([a | b, a & b, a - b, a ^ b], [{1, 2, 3}, {2}, {1}, {1, 3}])
        self.assertEqual([type(a | b), type(b | a)], [set, frozenset])
        with self.assertRaises(TypeError):
            a | [3]

    def test_methods_take_any_iterables(self):
        numbers = {1, 2, 3}
        self.assertEqual(numbers.union([4], (5,)), {1, 2, 3, 4, 5})
        self.assertEqual(numbers.intersection([1, 2], {2: 0}), {2})
        self.assertEqual(numbers.difference({1: 0}, [2]), {3})
        self.assertEqual(numbers.symmetric_difference([3, 4, 4]), {1, 2, 4})
        self.assertTrue(numbers.issubset(range(5)) and numbers.issuperset([1]))
        self.assertEqual([numbers.isdisjoint([0]), numbers.isdisjoint({3})], [True, False])

    def test_a_set_may_be_its_own_operand(self):
        for name, expected in [("ior", {1}), ("iand", {1}), ("isub", set()), ("ixor", set())]:
            numbers = {1}
            self.assertIs(getattr(numbers, f"__{name}__")(numbers), numbers)
            self.assertEqual(numbers, expected)

    def test_comparison_is_inclusion(self):
        self.assertTrue({1} < {1, 2} <= frozenset([1, 2]) != {1, 3})
        self.assertFalse({1} < {2} or {1} >= {2} or {1} < {1})


class Items(unittest.TestCase):
    def test_equal_items_are_one(self):
        self.assertEqual(repr(set([1, 1.0, True])), "{1}")

    def test_a_set_finds_the_frozenset_that_equals_it(self):
        family = {frozenset([1])}
        self.assertIn({1}, family)
        family.remove({1})
        self.assertRaises(KeyError, family.remove, {1})
        self.assertRaises(TypeError, family.add, {1})

    def test_frozenset_hashes_are_cpythons(self):
        self.assertEqual(hash(frozenset()), 133146708735736)
        self.assertEqual(hash(frozenset([2, 1])), -1826646154956904602)

    def test_only_a_plain_set_prints_without_its_name(self):
        class Bag(set):
            pass

        self.assertEqual(
            repr([set(), {1}, frozenset([1]), Bag([1])]), "[set(), {1}, frozenset({1}), Bag({1})]"
        )

    def test_a_change_of_size_stops_iteration(self):
        numbers = {1}
        with self.assertRaises(RuntimeError):
            for number in numbers:
                numbers.add(number + 1)

    def test_a_comparison_may_empty_the_set(self):
        class Wiper:
            def __hash__(self):
                return 0

            def __eq__(self, other):
                items.clear()
                return False

        items = {Wiper()}
        self.assertFalse(Wiper() in items)
        self.assertEqual(len(items), 0)
