import unittest


class Index:
    def __init__(self, value, effect=lambda: None):
        self.value, self.effect = value, effect

    def __index__(self):
        self.effect()
        return self.value


class Meddler:
    """Runs an effect whenever it is compared or printed."""

    def __init__(self, effect, equal=False):
        self.effect, self.equal = effect, equal

    def __eq__(self, other):
        self.effect()
        return self.equal

    def __repr__(self):
        self.effect()
        return "m"


class Subscripts(unittest.TestCase):
    def test_an_index_may_count_from_the_end(self):
        items = [10, 20, 30]
        self.assertEqual([items[-1], items[-3], items[True], items[Index(2)]], [30, 10, 20, 30])

    def test_an_index_out_of_range_is_refused(self):
        for index in (3, -4, 2**63 - 1, -(2**63), 10**30):
            with self.assertRaises(IndexError):
                [1, 2, 3][index]

    def test_a_subscript_of_another_type_is_named(self):
        with self.assertRaisesRegex(TypeError, "integers or slices, not float"):
            [1][float(0)]

    def test_slices_clip_to_the_list(self):
        items = list(range(6))
        self.assertEqual(items[-2:100], [4, 5])
        self.assertEqual(items[::-2], [5, 3, 1])
        self.assertEqual(items[4:1], [])
        self.assertEqual(items[1 :: 10**30], [1])

    def test_a_plain_slice_may_change_the_length(self):
        items = [0, 1, 2, 3]
        items[1:3] = "abc"
        self.assertEqual(items, [0, "a", "b", "c", 3])
        items[4:1] = [9]
        self.assertEqual(items, [0, "a", "b", "c", 9, 3])
        items[1:] = items
        self.assertEqual(items, [0, 0, "a", "b", "c", 9, 3])

    def test_an_extended_slice_needs_as_many_items(self):
        items = list(range(5))
        items[::-2] = "abc"
        self.assertEqual(items, ["c", 1, "b", 3, "a"])
        with self.assertRaises(ValueError):
            items[::2] = [1]

    def test_deleting_closes_the_gaps(self):
        items = list(range(10))
        del items[::-3]
        del items[0]
        del items[-2:]
        self.assertEqual(items, [2, 4, 5])


class Methods(unittest.TestCase):
    def test_insert_clips_its_index(self):
        items = [1]
        items.insert(-100, 0)
        items.insert(100, 3)
        items.insert(-1, 2)
        self.assertEqual(items, [0, 1, 2, 3])

    def test_pop_and_remove_take_one_item(self):
        items = [1, 2, 1, 3, 4]
        self.assertEqual((items.pop(), items.pop(1)), (4, 2))
        items.remove(1.0)
        self.assertEqual(items, [1, 3])
        self.assertRaises(IndexError, items.pop, 2)
        self.assertRaises(IndexError, [].pop)
        self.assertRaises(ValueError, items.remove, 7)

    def test_index_searches_between_bounds(self):
        items = [5, 6, 5, 6]
        self.assertEqual([items.index(5, 1), items.index(6, -1), items.count(6)], [2, 3, 2])
        self.assertRaises(ValueError, items.index, 6, 2, -1)

    def test_a_list_extends_by_itself_once(self):
        items = [1, 2]
        items += items
        self.assertEqual(items, [1, 2, 1, 2])

    def test_repeating_in_place_keeps_the_list(self):
        items = alias = [1, 2]
        items *= 2
        self.assertEqual(alias, [1, 2, 1, 2])
        items *= -1
        self.assertEqual(alias, [])

    def test_an_operand_with_its_own_arithmetic_goes_first(self):
        class Vector(Index):
            def __radd__(self, other):
                return "sum"

            def __rmul__(self, other):
                return "product"

        items = [1]
        self.assertEqual([items * Vector(2), items * Index(2)], ["product", [1, 1]])
        items += Vector(2)
        self.assertEqual(items, "sum")
        with self.assertRaisesRegex(TypeError, "can only concatenate list"):
            _ = [1] + (2,)

    def test_an_enormous_list_is_refused(self):
        with self.assertRaises(MemoryError):
            [1, 2] * 2**62

    def test_order_is_decided_by_the_first_difference(self):
        self.assertTrue([1, 2] < [1, 3] < [1, 3, 0] <= [2])
        self.assertFalse([1] == (1,))

    def test_a_list_inside_itself_prints_as_dots(self):
        items = [1]
        items.append(items)
        self.assertEqual(repr(items), "[1, [...]]")

    def test_deep_nesting_is_a_recursion_error(self):
        first, second = [], []
        first.append(first)
        second.append(second)
        with self.assertRaises(RecursionError):
            _ = first == second

    def test_a_subclass_that_iterates_differently_is_asked(self):
        class Shy(list):
            def __iter__(self):
                return iter("x")

        self.assertEqual(list(Shy([1, 2])), ["x"])
        self.assertEqual(Shy([1]) + Shy([2]), [1, 2])


class ChangesMeanwhile(unittest.TestCase):
    def test_an_iterator_sees_growth_until_it_has_ended(self):
        items = [1]
        iterator = iter(items)
        items.append(2)
        self.assertEqual(list(iterator), [1, 2])
        items.append(3)
        self.assertEqual(list(iterator), [])

    def test_a_reversed_iterator_ends_if_the_list_shrinks(self):
        items = [1, 2, 3]
        iterator = reversed(items)
        items.pop()
        self.assertEqual(list(iterator), [])

    def test_an_index_may_empty_the_list(self):
        items = [1, 2, 3]
        self.assertEqual(items[Index(0, items.clear) :], [])
        items += [1, 2, 3]
        with self.assertRaises(IndexError):
            items[Index(2, items.clear)] = 0

    def test_a_comparison_may_empty_the_list(self):
        items = []
        items += [Meddler(items.clear), 1]
        self.assertFalse(1 in items)
        items += [Meddler(items.clear, equal=True)]
        items.remove(0)
        items += [Meddler(items.clear), 1]
        self.assertEqual(repr(items), "[m]")


class Sorting(unittest.TestCase):
    def test_equal_keys_keep_their_order_in_both_directions(self):
        for count in (2, 30, 500):
            numbers = [i * 7919 % 1009 for i in range(count)]
            groups = [[n for n in numbers if n % 5 == rest] for rest in range(5)]
            self.assertEqual(sorted(numbers, key=lambda n: n % 5), sum(groups, []))
            numbers.sort(key=lambda n: n % 5, reverse=True)
            self.assertEqual(numbers, sum(groups[::-1], []))

    def test_nans_land_where_cpython_puts_them(self):
        nan = float("nan")
        self.assertEqual(repr(sorted([3, 1, nan, 2, nan, 0])), "[0, 1, 2, 3, nan, nan]")

    def test_a_failed_sort_loses_nothing(self):
        items = [*range(200, 100, -1), "x", *range(100)]
        before = set(items)
        self.assertRaises(TypeError, items.sort)
        self.assertRaises(TypeError, items.sort, key=abs)
        self.assertEqual((set(items), len(items)), (before, 201))

    def test_changing_the_list_while_sorting_is_an_error(self):
        items = [2, 1]
        with self.assertRaisesRegex(ValueError, "modified during sort"):
            items.sort(key=lambda n: items.append(n) or n)
        self.assertEqual(items, [1, 2])
