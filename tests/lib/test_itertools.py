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


class Interrupted(unittest.TestCase):
    def outcomes(self, make):
        items, seen = make(map(lambda n: 6 // n, [3, 0, 2, 1])), []
        for _ in range(4):
            try:
                seen.append(next(items, "end"))
            except ZeroDivisionError:
                seen.append("error")
        return seen

    def test_each_goes_on_or_ends_as_cpythons_does(self):
        for make, expected in (
            (it.cycle, [2, "error", 3, 6]),
            (it.accumulate, [2, "error", 5, 11]),
            (lambda items: it.takewhile(lambda n: n < 6, items), [2, "error", 3, "end"]),
            (lambda items: it.dropwhile(lambda n: n < 3, items), ["error", 3, 6, "end"]),
            (lambda items: it.tee(items)[1], [2, "error", 3, 6]),
            (lambda items: map(lambda pair: pair[0], it.groupby(items)), [2, "error", 3, 6]),
            (lambda items: it.islice(items, 9), [2, "error", "end", "end"]),
            (it.pairwise, ["error", "end", "end", "end"]),
            (
                lambda items: it.chain.from_iterable(map(lambda n: [n], items)),
                [2, "error", "end", "end"],
            ),
        ):
            self.assertEqual(self.outcomes(make), expected)

    def test_what_cannot_be_iterated_is_refused_at_once(self):
        for make in (it.cycle, it.accumulate, it.pairwise, it.zip_longest):
            self.assertRaises(TypeError, make, 5)

    def test_what_is_native_in_cpython_does_not_bind(self):
        class Tools:
            product, place, push = it.product, bisect.bisect, heapq.heappush

        tools, heap = Tools(), [2]
        for item in (1, 0):
            tools.push(heap, item)
        self.assertEqual((list(tools.product("a")), tools.place([1], 2), heap[0]), ([("a",)], 1, 0))


if __name__ == "__main__":
    unittest.main()
