import unittest

try:
    import typing_extensions as extensions
except ImportError:  # CPython has it only as a separate package.
    extensions = None


@unittest.skipUnless(extensions, "needs typing_extensions")
class Extensions(unittest.TestCase):
    def test_newer_names_stand_beside_the_standard_ones(self):
        self.assertIs(extensions.TypeVar("T", default=int).__default__, int)
        self.assertEqual(extensions.get_args(extensions.ReadOnly[int]), (int,))
        self.assertTrue(extensions.override(lambda: None).__override__)

    def test_deprecated_functions_and_classes_warn_when_used(self):
        @extensions.deprecated("gone")
        class Old:
            def __init__(self, value):
                self.value = value

        for target in (Old, extensions.deprecated("gone")(lambda value: value)):
            self.assertWarnsRegex(DeprecationWarning, "gone", target, 1)


if __name__ == "__main__":
    unittest.main()
