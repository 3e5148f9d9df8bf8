import math
import unittest
from unittest import mock


class Service:
    limit = 1

    @staticmethod
    def fetch():
        return "real"


class Mocks(unittest.TestCase):
    def test_calls_are_recorded(self):
        thing = mock.Mock(**{"part.run.return_value": 3})
        self.assertEqual(thing.part.run(1, key=2), 3)
        thing.part.run.assert_called_once_with(mock.ANY, key=2)
        self.assertEqual(thing.part.run.call_args_list, [mock.call(1, key=2)])
        self.assertRaises(AssertionError, thing.part.run.assert_called_with, 2)
        self.assertRaises(AssertionError, thing.assert_called)

    def test_a_misspelt_assertion_is_an_error(self):
        for name in ("assret_called", "asert_called", "aseert_x", "assrt_x", "assert_caled"):
            self.assertRaises(AttributeError, getattr, mock.MagicMock(), name)
            self.assertIsInstance(getattr(mock.Mock(unsafe=True), name), mock.Mock)
            self.assertIsInstance(getattr(mock.Mock(spec=[name]), name), mock.Mock)

    def test_side_effects_answer_in_turn(self):
        step = mock.Mock(side_effect=[1, KeyError])
        self.assertEqual(step(), 1)
        self.assertRaises(KeyError, step)
        self.assertEqual(mock.Mock(wraps=abs)(-2), 2)

    def test_a_specification_limits_the_attributes(self):
        service = mock.Mock(spec=Service)
        self.assertEqual((hasattr(service, "fetch"), hasattr(service, "other")), (True, False))

    def test_special_methods_can_be_configured(self):
        thing = mock.MagicMock()
        thing.__iter__.return_value = [1, 2]
        thing.__enter__.return_value = "inside"
        with thing as entered:
            self.assertEqual((entered, list(thing), len(thing)), ("inside", [1, 2], 0))


class Patches(unittest.TestCase):
    def test_attributes_return_to_what_they_were(self):
        service = Service()
        with mock.patch.object(Service, "fetch", return_value="fake"):
            with mock.patch.object(service, "limit", 5):
                self.assertEqual((service.fetch(), service.limit), ("fake", 5))
        self.assertEqual((service.fetch(), vars(service)), ("real", {}))
        self.assertRaises(AttributeError, mock.patch.object(Service, "absent").start)

    @mock.patch("math.floor")
    @mock.patch("math.tau", 6)
    @mock.patch("math.ceil")
    def test_the_innermost_decorator_gives_the_first_argument(self, ceil, floor):
        self.assertEqual((math.ceil, math.floor, math.tau), (ceil, floor, 6))

    def test_a_dictionary_is_restored(self):
        table = {"a": 1}
        with mock.patch.dict(table, {"b": 2}, clear=True):
            self.assertEqual(table, {"b": 2})
        self.assertEqual(table, {"a": 1})


class Strictness(unittest.TestCase):
    def test_the_calls_of_children_come_between_its_own(self):
        m, call = mock.Mock(), mock.call
        m.other = mock.Mock()
        m(1), m.a.b(2), m.other(), m(3)
        self.assertEqual(m.mock_calls, [call(1), call.a.b(2), call.other(), call(3)])
        self.assertRaises(AssertionError, m.assert_has_calls, [call(1), call(3)])
        self.assertRaises(AssertionError, m.assert_any_call, 2)
        self.assertFalse(m.call_args != ((3,),))

    def test_a_specification_limits_special_methods_and_calls(self):
        self.assertRaises(TypeError, len, mock.MagicMock(spec=["a"]))
        with mock.patch.object(Service, "limit", spec=True) as limit:
            self.assertRaises(TypeError, limit)
        with mock.patch("unittest.TestSuite", spec=True) as suite:
            self.assertFalse(hasattr(suite(), "misspelt"))

    def test_no_write_is_lost_or_shared(self):
        m = mock.Mock()
        m(), m.gone()
        m.__str__, m.call_count, type(m).own = lambda self: "text", 0, 1
        del m.gone
        self.assertEqual((str(m), m.call_count, hasattr(m, "gone")), ("text", 0, False))
        self.assertNotEqual(mock.Mock().own, 1)


class Signatures(unittest.TestCase):
    def test_calls_are_compared_by_the_specs_signature(self):
        m = mock.Mock(spec=lambda a, b=0: None)
        m(1, b=2)
        m.assert_called_with(a=1, b=2)
        m.assert_any_call(1, 2)
        m.assert_has_calls([mock.call(b=2, a=1)])
        self.assertRaises(AssertionError, m.assert_called_with, 2, 1)

    def test_a_call_that_does_not_fit_the_signature_equals_none(self):
        m = mock.Mock(spec=lambda a: None)
        m(1, 2)
        self.assertRaises(AssertionError, m.assert_called_with, 1, 2)


if __name__ == "__main__":
    unittest.main()
