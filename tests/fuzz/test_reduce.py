import unittest

from sotto_fuzz._program import generate
from sotto_fuzz._reduce import reduce
from sotto_fuzz._tree import Block, Node


def statement(*parts):
    return Node("statement", *parts)


class ReduceTest(unittest.TestCase):
    def test_an_operand_gets_parentheses_only_where_it_needs_them(self):
        total = Node("int", "a + b")
        self.assertEqual(Node("int", total, " * f(", total, ")").text(), "(a + b) * f(a + b)")
        self.assertEqual(Node("int", Node("int", "3"), ".real").text(), "(3).real")

    def test_what_the_failure_does_not_need_goes(self):
        needed = statement("g(", Node("int", "1 + ", Node("int", "bad")), ")")
        loop = statement("for i in x:\n    ", Block(statement("a()"), needed))
        program = Block(statement("b()"), loop, statement("c()"))
        self.assertEqual(reduce(program, lambda text: "g(" in text and "bad" in text), "g(bad)")

    def test_a_shared_size_shrinks_everywhere_at_once(self):
        size = Node("size", "100")
        program = Node("syntax", "(", size, ", ", size, ")")
        self.assertEqual(reduce(program, lambda text: eval(text)[0] > 8), "(9, 9)")

    def test_a_function_that_only_stands_between_is_inlined(self):
        helper = statement("def helper():\n    ", Block(statement("seen.append(1)")))
        user = statement("if seen == []:\n    ", Block(statement("helper()")))

        def fails(text):
            seen = []
            try:
                exec(text, {"seen": seen})
            except NameError:
                return False
            return seen == [1]

        self.assertEqual(reduce(Block(helper, user), fails), "seen.append(1)")

    def test_a_generated_program_shrinks_to_its_frame(self):
        text = reduce(generate(1), lambda text: True)
        self.assertEqual(text, "pass\ndef play(capture):\n    pass\ncompare()\n")
