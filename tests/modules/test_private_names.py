import functools
import itertools
import unittest
import weakref


class PrivateNames(unittest.TestCase):
    def test_the_interpreters_helpers_are_not_public(self):
        for module in (functools, itertools, weakref):
            self.assertFalse({"as_builtin", "awaits_address", "MethodType"} & set(dir(module)))
