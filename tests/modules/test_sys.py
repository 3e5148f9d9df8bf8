import sys
import unittest


class Sys(unittest.TestCase):
    def test_version_is_a_tuple_with_names(self):
        self.assertTrue((3, 11) <= sys.version_info < (3, 12))
        self.assertEqual((sys.version_info.major, sys.version_info.minor), sys.version_info[:2])
        self.assertTrue(repr(sys.version_info).startswith("sys.version_info(major=3, minor=11"))
        self.assertEqual((0,) + sys.version_info + (0,), (0, *sys.version_info, 0))
        self.assertEqual(sys.float_info.epsilon, 2**-52)

    def test_exit_raises_with_its_status(self):
        for arguments, code in (((), None), ((3,), 3), (("why",), "why")):
            with self.assertRaises(SystemExit) as caught:
                sys.exit(*arguments)
            self.assertEqual(caught.exception.code, code)

    def test_exc_info_follows_the_handler(self):
        try:
            raise KeyError("k")
        except KeyError as error:
            self.assertEqual(sys.exc_info(), (KeyError, error, error.__traceback__))
        self.assertEqual(sys.exc_info(), (None, None, None))

    def test_recursion_limit_takes_effect(self):
        def descend(levels):
            return levels and descend(levels - 1)

        self.addCleanup(sys.setrecursionlimit, sys.getrecursionlimit())
        self.assertEqual(descend(200), 0)
        sys.setrecursionlimit(100)
        self.assertRaises(RecursionError, descend, 200)
        self.assertRaises(RecursionError, sys.setrecursionlimit, 1)

    def test_standard_output_takes_only_text(self):
        self.assertEqual(sys.__stdout__.write(""), 0)
        self.assertRaises(TypeError, sys.__stdout__.write, b"")
        self.assertRaises(OSError, sys.__stdout__.read)
