import bisect
import heapq
import itertools as it
import unittest


def words(rows):
    return " ".join("".join(row) for row in rows)


class Iterators(unittest.TestCase):
    def test_selections_come_in_lexical_order(self):
        self.assertEqual(words(it.product("ab", "xy")), "ax ay bx by")
        self.assertEqual(words(it.permutations("abc")), "abc acb bac bca cab cba")
        self.assertEqual(words(it.combinations("abcd", 3)), "abc abd acd bcd")
        self.assertEqual(words(it.combinations_with_replacement("ab", 3)), "aaa aab abb bbb")
        self.assertEqual(
            [*it.product(), *it.combinations("a", 0), *it.permutations("a", 2)], [()] * 2
        )

    def test_islice_draws_no_more_than_it_must(self):
        numbers = it.count()
        self.assertEqual(list(it.islice(numbers, 1, 7, 2)), [1, 3, 5])
        self.assertEqual(list(it.islice(numbers, 3, 3)), [])
        self.assertEqual(next(numbers), 10)
        self.assertRaises(ValueError, it.islice, numbers, -1)

    def test_groups_expire_when_the_next_is_asked_for(self):
        self.assertEqual(words(group for _, group in it.groupby("aAbcC", str.lower)), "aA b cC")
        self.assertEqual([(k, list(g)) for k, g in list(it.groupby("aab"))], [("a", []), ("b", [])])

    def test_branches_of_a_tee_are_independent(self):
        first, second = it.tee(iter("abc"))
        self.assertEqual((next(first), list(second), list(first)), ("a", list("abc"), list("bc")))

    def test_dropping_a_chain_leaves_its_source_open(self):
        source = (x for x in "abc")
        next(it.chain(source))
        self.assertEqual(list(source), ["b", "c"])

    def test_the_simple_ones(self):
        for found, expected in [
            (it.accumulate([1, 2, 3], initial=10), [10, 11, 13, 16]),
            (it.chain.from_iterable(it.repeat([1], 2)), [1, 1]),
            (it.compress(it.cycle([1, 2]), [1, 0, 1, 1]), [1, 1, 2]),
            (it.dropwhile(bool, [1, 0, 2]), [0, 2]),
            (it.takewhile(bool, [1, 0, 2]), [1]),
            (it.filterfalse(None, [1, 0]), [0]),
            (it.starmap(pow, it.pairwise([2, 3, 2])), [8, 9]),
            (it.zip_longest([1, 2], [3], fillvalue=0), [(1, 3), (2, 0)]),
        ]:
            self.assertEqual(list(found), expected)


class SortedData(unittest.TestCase):
    def test_a_heap_gives_up_its_least_item(self):
        heap = [5, 3, 8, 1, 9, 2]
        heapq.heapify(heap)
        heapq.heappush(heap, 4)
        self.assertEqual(heap, [1, 3, 2, 5, 9, 8, 4])
        self.assertEqual([heapq.heappop(heap) for _ in range(7)], [1, 2, 3, 4, 5, 8, 9])

    def test_merging_is_stable(self):
        self.assertEqual("".join(heapq.merge("aC", "Abc", key=str.lower)), "aAbCc")

    def test_bisection_finds_either_edge_of_a_run(self):
        self.assertEqual((bisect.bisect_left("abbc", "b"), bisect.bisect("abbc", "b")), (1, 3))


class AfterAnError(unittest.TestCase):
    def test_these_go_on(self):
        for items in (
            it.chain((1 // n for n in [0]), [1]),
            it.starmap(pow, [(0, -1), (1, 1)]),
            it.filterfalse(lambda n: 1 % n, [0, 1]),
        ):
            self.assertRaises(ZeroDivisionError, next, items)
            self.assertEqual(list(items), [1])


if __name__ == "__main__":
    unittest.main()
