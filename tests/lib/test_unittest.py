import io
import sys
import types
import unittest


def run(*classes, **options):
    """The result of the tests in `classes`, and the report."""
    out = io.StringIO()
    suite = unittest.TestSuite(map(unittest.defaultTestLoader.loadTestsFromTestCase, classes))
    return unittest.TextTestRunner(out, **options).run(suite), out.getvalue()


def noting(log, word):
    return lambda *receiver: log.append(word)


class Outcomes(unittest.TestCase):
    def test_each_is_counted_and_reported(self):
        class Sample(unittest.TestCase):
            def test_a(self): ...

            def test_b(self):
                self.fail()

            def test_c(self):
                raise KeyError

            @unittest.skipIf(True, "why")
            def test_d(self): ...

            @unittest.expectedFailure
            def test_e(self):
                self.fail()

            @unittest.expectedFailure
            def test_f(self): ...

        result, report = run(Sample)
        counts = "failures=1, errors=1, skipped=1, expected failures=1, unexpected successes=1"
        self.assertEqual(report.splitlines()[0], ".FEsxu")
        self.assertEqual(report.splitlines()[-1], f"FAILED ({counts})")
        self.assertEqual((result.testsRun, result.skipped[0][1]), (6, "why"))
        self.assertEqual(run(Sample, failfast=True)[0].testsRun, 2)

    def test_subtests_fail_one_by_one(self):
        class Sample(unittest.TestCase):
            def test(self):
                for i in range(3):
                    with self.subTest(i=i), self.subTest("inner", j=0):
                        self.assertEqual(i, 1)

        labels = [test.id().partition(" ")[2] for test, _ in run(Sample)[0].failures]
        self.assertEqual(labels, ["[inner] (j=0, i=0)", "[inner] (j=0, i=2)"])


class Fixtures(unittest.TestCase):
    def test_nest_around_the_tests(self):
        log = []
        module = sys.modules["fixture_sample"] = types.ModuleType("fixture_sample")
        self.addCleanup(sys.modules.pop, "fixture_sample")
        module.setUpModule, module.tearDownModule = noting(log, "{"), noting(log, "}")

        class Sample(unittest.TestCase):
            __module__ = "fixture_sample"
            setUpClass, tearDownClass = classmethod(noting(log, "[")), classmethod(noting(log, "]"))
            setUp, tearDown = noting(log, "("), noting(log, ")")
            test_b = noting(log, "b")

            def test_a(self):
                self.addCleanup(log.append, "1")
                self.addCleanup(log.append, "2")
                self.addClassCleanup(log.append, "3")
                self.fail()

        run(Sample)
        self.assertEqual("".join(log), "{[()21(b)]3}")

    def test_a_failed_class_fixture_stops_its_tests(self):
        class Sample(unittest.TestCase):
            setUpClass = classmethod(lambda cls: 1 / 0)

            def test(self): ...

        result, _ = run(Sample)
        self.assertEqual((result.testsRun, len(result.errors)), (0, 1))


class Assertions(unittest.TestCase):
    def test_each_fails_in_its_own_words(self):
        for name, passing, failing, words in [
            ("Equal", (1, 1.0), (1, 2, "note"), "1 != 2 : note"),
            ("Equal", ([1], [1]), ([1], [2]), "Lists differ: [1] != [2]"),
            ("Equal", ({1: 2}, {1: 2}), ({1: 2}, {}), "{1: 2} != {}"),
            ("Equal", ("a", "a"), ("a", "b"), "'a' != 'b'"),
            ("Equal", ({1}, {1}), ({1}, set()), "Items in the first set but not the second:"),
            ("NotEqual", (1, 2), (1, 1), "1 == 1"),
            ("True", (1,), (0,), "0 is not true"),
            ("False", (0,), (1,), "1 is not false"),
            ("IsNone", (None,), (1,), "1 is not None"),
            ("IsNotNone", (1,), (None,), "unexpectedly None"),
            ("In", (1, [1]), (1, []), "1 not found in []"),
            ("IsInstance", (1, int), (1, str), "1 is not an instance of <class 'str'>"),
            ("LessEqual", (1, 1), (2, 1), "2 not less than or equal to 1"),
            ("AlmostEqual", (1, 1 + 1e-9), (1, 1.5), "1 != 1.5 within 7 places (0.5 difference)"),
            ("CountEqual", ([[], 1], [1, []]), ([1, 1], [1]), "Element counts were not equal:"),
            ("SequenceEqual", ([1], (1,)), ([1], ()), "Sequences differ: [1] != ()"),
            ("Regex", ("ab", "b"), ("a", "b"), "Regex didn't match: 'b' not found in 'a'"),
            ("Raises", (ValueError, int, ""), (KeyError, int), "KeyError not raised by int"),
            ("RaisesRegex", (KeyError, "1", {}.pop, 1), (KeyError, "2", {}.pop, 1), '"2" does not'),
        ]:
            with self.subTest(name):
                check = getattr(self, f"assert{name}")
                check(*passing)
                message = "passed"
                try:
                    check(*failing)
                except AssertionError as error:
                    message = str(error)
                # A plain statement, since the methods are what is in doubt.
                assert message.startswith(words), message


class Strictness(unittest.TestCase):
    def test_each_of_these_fails(self):
        nan = float("nan")
        for assertion, *arguments in (
            (self.assertRegex, "a", ""),
            (self.assertNotAlmostEqual, nan, 1, None, None, 1),
            (self.assertSequenceEqual, [nan], (nan,)),
            (self.assertSequenceEqual, {1}, [1]),
            (self.assertSetEqual, [1], {1}),
        ):
            self.assertRaises(AssertionError, assertion, *arguments)
        self.assertRaises(KeyError, self.assertSequenceEqual, {"a": 1}, {"a": 2})

    def test_an_old_name_warns_and_asserts(self):
        with self.assertWarns(DeprecationWarning), self.assertRaises(AssertionError):
            self.assertEquals(1, 2)  # noqa: UP005


if __name__ == "__main__":
    unittest.main()


class PrivateNames(unittest.TestCase):
    def test_a_test_case_adds_none_that_cpythons_lacks(self):
        class Case(unittest.TestCase):
            def test_it(self):
                names.update(name for name in dir(self) if name[0] == "_" != name[1])

        names = set()
        Case("test_it").run(unittest.TestResult())
        allowed = "_class_cleanups _cleanups _formatMessage _outcome _testMethodDoc _testMethodName"
        self.assertLessEqual(names, {*allowed.split(), "_type_equality_funcs"})
        self.assertIn("_outcome", names)
