import unittest
from types import MappingProxyType


class Methods(unittest.TestCase):
    def test_a_dict_is_built_from_mappings_pairs_and_keywords(self):
        class Squares:
            def keys(self):
                return [2, 3]

            def __getitem__(self, key):
                return key * key

        self.assertEqual(dict(Squares(), self=1), {2: 4, 3: 9, "self": 1})
        self.assertEqual(dict(["ab", (1, 2)], a=0, source=5), {"a": 0, 1: 2, "source": 5})
        self.assertRaises(ValueError, dict, [(1, 2, 3)])
        self.assertRaises(TypeError, dict, [1])

    def test_a_key_error_carries_the_key(self):
        for operation in ({}.pop, {}.__getitem__, {}.__delitem__):
            with self.assertRaises(KeyError) as caught:
                operation((1, 2))
            self.assertEqual(caught.exception.args, ((1, 2),))

    def test_defaults_stand_in_for_absent_keys(self):
        table = {1: None}
        self.assertEqual([table.get(1, 5), table.get(2), table.pop(2, 6)], [None, None, 6])
        self.assertEqual([table.setdefault(1, 7), table.setdefault(2, 8)], [None, 8])
        self.assertEqual(table, {1: None, 2: 8})
        self.assertRaises(TypeError, table.get, [])

    def test_popitem_takes_the_newest(self):
        table = dict.fromkeys("abc", 0)
        del table["c"]
        self.assertEqual([table.popitem(), table.popitem()], [("b", 0), ("a", 0)])
        self.assertRaises(KeyError, table.popitem)

    def test_equality_ignores_order(self):
        self.assertTrue({1: 2, 3: 4} == {3: 4.0, 1: 2})
        self.assertTrue({1: 2} != {1: 3} != {2: 3})

    def test_the_right_operand_of_a_union_wins(self):
        table = {1: 1, 2: 2}
        self.assertEqual(list((table | {0: 0, 1: 9}).items()), [(1, 9), (2, 2), (0, 0)])
        table |= [(3, 3)]
        self.assertEqual(len(table), 3)
        with self.assertRaises(TypeError):
            table | [(4, 4)]

    def test_only_subscripting_calls_missing(self):
        class Doubling(dict):
            def __missing__(self, key):
                return key * 2

        table = Doubling.fromkeys([1])
        self.assertEqual([table[1], table[4], table.get(4), 4 in table], [None, 8, None, False])

    def test_a_dict_inside_itself_prints_as_dots(self):
        table = {}
        table["me"] = table
        self.assertEqual(repr(table), "{'me': {...}}")

    def test_a_comparison_may_empty_the_dict(self):
        class Wiper:
            def __eq__(self, other):
                table.clear()
                return False

        table = {1: Wiper(), 2: 2}
        self.assertFalse(table == {1: 1, 2: 2})


class Views(unittest.TestCase):
    def test_a_view_follows_its_dict(self):
        table = {"a": 1}
        keys, values, items = table.keys(), table.values(), table.items()
        table["b"] = 2
        self.assertEqual(repr(keys), "dict_keys(['a', 'b'])")
        self.assertEqual((list(reversed(values)), len(items)), ([2, 1], 2))
        self.assertEqual([("b", 2) in items, ("b", 1) in items, "b" in items], [True, False, False])
        self.assertIn(2, values)

    def test_keys_combine_as_sets_do(self):
        keys = {1: 0, 2: 0}.keys()
        self.assertEqual(
            [keys & [2, 3], keys | {3}, keys - {1}, keys ^ {2, 3}, [2, 3] - keys],
            [{2}, {1, 2, 3}, {2}, {1, 3}, {3}],
        )
        self.assertTrue({1} < keys == {1, 2} and keys.isdisjoint([3]))

    def test_items_with_unhashable_values_still_compare(self):
        first, second = {1: [], 2: 2}.items(), {1: [], 2: 3}.items()
        self.assertEqual(first ^ second, {(2, 2), (2, 3)})
        self.assertTrue(first != second and {1: []}.items() <= first)

    def test_a_change_of_size_stops_iteration(self):
        table = {1: 1}
        with self.assertRaisesRegex(RuntimeError, "changed size"):
            for key in table:
                table[key + 1] = 0

    def test_values_may_change_during_iteration(self):
        table, seen = {1: 1, 2: 2}, []
        for value in table.values():
            table[2] = 9
            seen.append(value)
        self.assertEqual(seen, [1, 9])


class Proxies(unittest.TestCase):
    def test_a_proxy_reads_but_does_not_write(self):
        table = {}
        proxy = MappingProxyType(table)
        table[1] = 2
        self.assertEqual([proxy[1], proxy.get(3), len(proxy), list(proxy)], [2, None, 1, [1]])
        self.assertEqual((proxy, proxy | {3: 4}), (table, {1: 2, 3: 4}))
        self.assertEqual(repr(proxy), "mappingproxy({1: 2})")
        with self.assertRaises(TypeError):
            proxy[1] = 3
        self.assertRaises(TypeError, MappingProxyType, [])
