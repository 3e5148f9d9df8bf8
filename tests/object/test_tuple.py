import unittest


class Point(tuple):
    def __new__(cls, x, y):
        return super().__new__(cls, (x, y))


class Tuples(unittest.TestCase):
    def test_a_single_item_prints_with_a_comma(self):
        self.assertEqual([repr(()), repr((1,)), repr((1, "a"))], ["()", "(1,)", "(1, 'a')"])

    def test_operations_that_change_nothing_give_the_tuple_itself(self):
        pair = tuple([1, 2])
        for result in (tuple(pair), pair[:], pair * 1, pair + tuple()):
            self.assertIs(result, pair)
        self.assertIs(tuple([]), pair[:0])

    def test_concatenation_and_repetition(self):
        pair = tuple("ab")
        self.assertEqual(pair + pair[::-1], ("a", "b", "b", "a"))
        self.assertEqual(2 * pair, ("a", "b", "a", "b"))
        with self.assertRaises(TypeError):
            pair + [1]

    def test_hashes_are_cpythons(self):
        self.assertEqual(hash(()), 5740354900026072187)
        self.assertEqual(hash((1, 2.0, True)), hash((1, 2, 1)))
        self.assertEqual(hash((1, 2)), -3550055125485641917)
        self.assertRaises(TypeError, hash, (1, []))

    def test_an_item_equals_itself_even_if_it_says_otherwise(self):
        class Never:
            def __eq__(self, other):
                return False

        item = Never()
        self.assertTrue((item,) == (item,) and item in (item,))
        self.assertFalse((item,) == (Never(),))

    def test_index_and_count(self):
        items = (1, 2, 1.0)
        self.assertEqual((items.index(1, 1), items.count(1)), (2, 2))
        self.assertRaises(ValueError, items.index, 3)

    def test_a_subclass_has_items_and_attributes(self):
        point = Point(3, 4)
        point.name = "p"
        self.assertEqual((point, point.name, hash(point)), ((3, 4), "p", hash((3, 4))))
        for plain in (point[:], point * 1, tuple(point)):
            self.assertIs(type(plain), tuple)

    def test_items_cannot_be_set(self):
        with self.assertRaises(TypeError):
            Point(1, 2)[0] = 0
