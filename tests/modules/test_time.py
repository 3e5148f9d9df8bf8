import time
import unittest


class Time(unittest.TestCase):
    def test_monotonic_clock_advances_over_a_sleep(self):
        before = time.monotonic_ns()
        time.sleep(0.001)
        self.assertGreater(time.monotonic_ns(), before)
        self.assertRaises(ValueError, time.sleep, -1)

    def test_dates_count_as_python_does(self):
        date = time.gmtime(1_000_000_000)
        self.assertEqual(tuple(date), (2001, 9, 9, 1, 46, 40, 6, 252, 0))
        self.assertEqual(date.tm_yday, 252)
        self.assertEqual(time.strftime("%Y-%m-%d %j", date), "2001-09-09 252")
        self.assertEqual(time.asctime(date), "Sun Sep  9 01:46:40 2001")

    def test_mktime_undoes_localtime(self):
        self.assertEqual(time.mktime(time.localtime(1_000_000_000)), 1e9)

    def test_impossible_dates_are_refused(self):
        self.assertRaises(ValueError, time.strftime, "%b", (2001, 13, 1, 0, 0, 0, 0, 1, 0))
        self.assertRaises(OverflowError, time.gmtime, 1e30)
