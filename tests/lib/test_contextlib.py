import contextlib
import io
import unittest


@contextlib.contextmanager
def noting(log, name, absorb=()):
    log.append(f"+{name}")
    try:
        yield name
    except absorb:
        log.append("absorbed")
    finally:
        log.append(f"-{name}")


class Generators(unittest.TestCase):
    def test_an_exception_is_thrown_in_at_the_yield(self):
        log = []
        with noting(log, "a", KeyError) as name:
            raise KeyError(name)
        self.assertEqual(log, ["+a", "absorbed", "-a"])

    def test_other_exceptions_come_out_unchanged(self):
        for error in (ValueError(), StopIteration()):
            with self.assertRaises(type(error)) as caught, noting([], "a"):
                raise error
            self.assertIs(caught.exception, error)

    def test_a_manager_decorates_many_calls(self):
        log = []
        step = noting(log, "a")(lambda: log.append("step"))
        step(), step()
        self.assertEqual(log, ["+a", "step", "-a"] * 2)

    def test_the_generator_must_yield_exactly_once(self):
        for count, message in [(0, "didn't yield"), (2, "didn't stop")]:
            manager = contextlib.contextmanager(lambda n: (i for i in range(n)))
            with self.assertRaisesRegex(RuntimeError, message), manager(count):
                pass


class Stacks(unittest.TestCase):
    def test_unwinds_in_reverse_and_may_absorb(self):
        log = []
        with contextlib.ExitStack() as stack:
            stack.enter_context(noting(log, "a", KeyError))
            stack.callback(log.append, "callback")
            stack.enter_context(noting(log, "b"))
            raise KeyError
        self.assertEqual(log, ["+a", "+b", "-b", "callback", "absorbed", "-a"])

    def test_chains_the_exceptions_of_its_exits(self):
        with self.assertRaises(KeyError) as caught, contextlib.ExitStack() as stack:
            stack.callback(lambda: {}[0])
            stack.callback(lambda: 1 / 0)
            raise ValueError
        self.assertIsInstance(caught.exception.__context__, ZeroDivisionError)
        self.assertIsInstance(caught.exception.__context__.__context__, ValueError)

    def test_pop_all_postpones_the_exits(self):
        log = []
        with contextlib.ExitStack() as stack:
            stack.callback(log.append, 1)
            later = stack.pop_all()
        self.assertEqual(log, [])
        later.close()
        self.assertEqual(log, [1])


class SmallManagers(unittest.TestCase):
    def test_redirects_suppresses_and_closes(self):
        with contextlib.closing(io.StringIO()) as out:
            with contextlib.redirect_stdout(out), contextlib.suppress(LookupError):
                print("before")
                print([][0])
            self.assertEqual(out.getvalue(), "before\n")
        self.assertTrue(out.closed)


if __name__ == "__main__":
    unittest.main()
