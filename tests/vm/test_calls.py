"""Binding arguments, and running code from text. These pass under CPython too."""

import unittest


def everything(a, b=2, /, c=3, *rest, d, e=5, **more):
    return a, b, c, rest, d, e, more


class Binding(unittest.TestCase):
    def message_of(self, function, *args, **kwargs):
        with self.assertRaises(TypeError) as caught:
            function(*args, **kwargs)
        return str(caught.exception)

    def test_every_kind_of_parameter(self):
        self.assertEqual(everything(1, d=4), (1, 2, 3, (), 4, 5, {}))
        self.assertEqual(
            everything(*range(5), **{"d": 0, "a": 9}), (0, 1, 2, (3, 4), 0, 5, {"a": 9})
        )

    def test_errors_name_the_function_and_the_parameters(self):
        def pair(x, y):
            pass

        pair.__qualname__ = "renamed"
        self.assertEqual(
            [self.message_of(pair), self.message_of(pair, 1, 2, 3), self.message_of(pair, 1, x=1)],
            [
                "renamed() missing 2 required positional arguments: 'x' and 'y'",
                "renamed() takes 2 positional arguments but 3 were given",
                "renamed() got multiple values for argument 'x'",
            ],
        )
        self.assertIn("takes from 0 to 1 positional", self.message_of(lambda a=0: a, 1, 2))
        self.assertIn("keyword-only argument: 'd'", self.message_of(everything, 1))
        self.assertIn("multiple values", self.message_of(lambda: everything(1, d=1, **{"d": 2})))

    def test_recursion_through_native_code_is_an_error_too(self):
        class Endless:
            def __repr__(self):
                return repr(self)

        self.assertRaises(RecursionError, repr, Endless())


class Evaluation(unittest.TestCase):
    def test_a_function_keeps_one_dict_of_locals(self):
        own, gone = 1, 2
        exec("made = own + gone; own = 5")
        del gone
        self.assertEqual((eval("made"), own, locals()["own"]), (3, 1, 1))
        self.assertNotIn("gone", locals())
        self.assertIs(locals(), locals())

    def test_eval_sees_local_variables(self):
        hidden = 20
        self.assertEqual(eval(" hidden + 1"), hidden + 1)

    def test_exec_keeps_globals_and_locals_apart(self):
        outer, inner = {"base": 1}, {}
        exec("value = base + 1\ndef read(): return base", outer, inner)
        self.assertEqual((inner["value"], inner["read"](), "value" in outer), (2, 1, False))

    def test_exec_and_eval_add_the_builtins_to_globals_that_lack_them(self):
        names = {}
        exec("a = 1", names)
        self.assertEqual(list(names), ["__builtins__", "a"])
        self.assertIs(eval("__builtins__['len']", {}), len)

    def test_globals_may_bring_their_own_builtins(self):
        self.assertEqual(eval("len", {"__builtins__": {"len": 7}}), 7)
        self.assertRaises(NameError, eval, "len", {"__builtins__": {}})

    def test_a_syntax_error_says_where(self):
        with self.assertRaises(SyntaxError) as caught:
            compile("x = 1\ny = (", "sample.py", "exec")
        error = caught.exception
        self.assertEqual((error.filename, error.lineno, error.offset), ("sample.py", 2, 5))


if __name__ == "__main__":
    unittest.main()
