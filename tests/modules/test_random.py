import random
import unittest


class Seeded(unittest.TestCase):
    """The expected values are CPython's."""

    def test_each_kind_of_seed(self):
        self.assertEqual(random.Random(42).random(), 0.6394267984578837)
        self.assertEqual(random.Random(-42).random(), 0.6394267984578837)
        self.assertEqual(random.Random(0).random(), 0.8444218515250481)
        self.assertEqual(random.Random(2**100).random(), 0.7586581712996778)
        self.assertEqual(random.Random(-1.5).random(), 0.7101153317194698)

    def test_integers(self):
        self.assertEqual(random.Random(1).getrandbits(70), 1006624138111981302261)
        self.assertEqual(random.Random(1).randint(1, 1000), 138)
        self.assertEqual(random.Random(1).randrange(100, 0, -7), 86)
        self.assertEqual(random.Random(1).randbytes(3), b'\xb1e"')

    def test_picks(self):
        self.assertEqual(random.Random(2).choice("abcdefgh"), "a")
        self.assertEqual(random.Random(2).choices("abc", k=5), ["c", "c", "a", "a", "c"])
        self.assertEqual(random.Random(3).choices("abc", [1, 5, 2], k=5), ["b", "b", "b", "b", "b"])
        self.assertEqual(random.Random(2).sample(range(10), 6), [0, 1, 8, 2, 7, 6])
        self.assertEqual(random.Random(2).sample(range(1000), 4), [978, 883, 970, 869])
        self.assertEqual(random.Random(2).sample("ab", 4, counts=[3, 2]), ["a", "b", "b", "a"])

    def test_distributions(self):
        self.assertEqual(random.Random(3).uniform(-1, 5), 0.4277877625513482)
        self.assertEqual(random.Random(3).gauss(1, 2), 1.1894160765746085)
        self.assertEqual(random.Random(3).normalvariate(1, 2), -0.9726098463310746)
        self.assertEqual(random.Random(3).expovariate(2), 0.13588115161683417)
        self.assertEqual(random.Random(3).triangular(0, 4, 1), 0.9756323633252258)

    def test_shuffle(self):
        random.seed(5)
        items = list(range(8))
        random.shuffle(items)
        self.assertEqual(items, [6, 3, 1, 0, 7, 2, 5, 4])

    def test_sequence_outlasts_the_first_state(self):
        random.seed(6)
        self.assertEqual([random.random() for _ in range(1000)][-1], 0.09141010098240043)


class State(unittest.TestCase):
    def test_state_includes_the_spare_normal_deviate(self):
        random.gauss()
        state = random.getstate()
        drawn = [random.gauss() for _ in range(3)]
        random.setstate(state)
        self.assertEqual([random.gauss() for _ in range(3)], drawn)

    def test_unseeded_generators_differ(self):
        self.assertNotEqual(random.Random().getrandbits(128), random.Random().getrandbits(128))

    def test_impossible_requests_fail(self):
        self.assertRaises(ValueError, random.randrange, 0)
        self.assertRaises(ValueError, random.sample, [1], 2)
        self.assertRaises(IndexError, random.choice, [])
        self.assertRaises(ValueError, random.setstate, (3, (0,) * 624 + (625,), None))
