import traceback
import unittest
import warnings


def old_function():
    warnings.warn("old", FutureWarning, stacklevel=2)


class Warnings(unittest.TestCase):
    def test_the_action_decides_how_often_one_shows(self):
        for action, count in [("always", 4), ("default", 2), ("module", 1), ("ignore", 0)]:
            with self.subTest(action), warnings.catch_warnings(record=True) as log:
                warnings.simplefilter(action)
                for _ in range(2):
                    old_function()
                    old_function()
                self.assertEqual(len(log), count)

    def test_a_filter_matches_the_start_of_the_message(self):
        with warnings.catch_warnings(action="ignore"):
            warnings.filterwarnings("error", message="OL")
            self.assertRaises(FutureWarning, old_function)
            warnings.warn("cold", stacklevel=1)

    def test_the_stack_level_picks_the_quoted_line(self):
        with self.assertWarnsRegex(FutureWarning, "old") as caught:
            old_function()  # here
        text = warnings.formatwarning(caught.warning, FutureWarning, caught.filename, caught.lineno)
        self.assertTrue(text.endswith(": FutureWarning: old\n  old_function()  # here\n"), text)


class Tracebacks(unittest.TestCase):
    def test_a_chain_is_told_oldest_first(self):
        try:
            try:
                raise KeyError("first")
            except KeyError as error:
                raise ValueError("second") from error
        except ValueError:
            texts = [traceback.format_exc(), traceback.format_exc(limit=1)]
            alone = traceback.format_exc(limit=0, chain=False)
        for text in texts:
            self.assertRegex(text, r"(?s)^Traceback.*'first'\n\nThe above.*ValueError: second\n$")
        self.assertEqual(alone, "ValueError: second\n")


class Sources(unittest.TestCase):
    def test_a_record_keeps_its_source(self):
        with warnings.catch_warnings(record=True) as seen:
            warnings.simplefilter("always")
            warnings.warn("left open", ResourceWarning, stacklevel=1, source=self)
        self.assertIs(seen[0].source, self)


if __name__ == "__main__":
    unittest.main()
