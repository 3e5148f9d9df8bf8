import json
import unittest


class Writing(unittest.TestCase):
    def test_scalars_and_keys(self):
        value = {"a": [1, 2.5, None, True, float("-inf")], 3: (), None: 'é\n"\U0001f600\x7f'}
        expected = r'{"a": [1, 2.5, null, true, -Infinity], "3": [], "null": "\u00e9\n\"\ud83d\ude00\u007f"}'  # noqa: E501
        self.assertEqual(json.dumps(value), expected)
        self.assertEqual(json.dumps("é", ensure_ascii=False), '"é"')

    def test_layout_options(self):
        text = json.dumps({"b": [1, {}], "a": {2}}, indent=1, sort_keys=True, default=list)
        self.assertEqual(text, '{\n "a": [\n  2\n ],\n "b": [\n  1,\n  {}\n ]\n}')
        self.assertEqual(json.dumps({"a": [1, 2]}, separators=(",", ":")), '{"a":[1,2]}')

    def test_refuses_what_json_cannot_hold(self):
        loop = []
        loop.append(loop)
        self.assertRaises(ValueError, json.dumps, loop)
        self.assertRaises(ValueError, json.dumps, float("nan"), allow_nan=False)
        self.assertRaises(TypeError, json.dumps, {1})
        self.assertRaises(TypeError, json.dumps, {(): 1})


class Reading(unittest.TestCase):
    def test_values_and_hooks(self):
        text = r' {"a": [-0, 1e2, 0.5, null], "\ud83d\ude00\/": {}} '
        self.assertEqual(repr(json.loads(text)), "{'a': [0, 100.0, 0.5, None], '\U0001f600/': {}}")
        self.assertEqual(
            json.loads('{"a": 1.0}', object_pairs_hook=list, parse_float=str), [("a", "1.0")]
        )

    def test_errors_say_where(self):
        for text, message, position in [
            ("", "Expecting value", 0),
            ("[1,]", "Expecting value", 3),
            ("[1 2]", "Expecting ',' delimiter", 3),
            ("[1", "Expecting ',' delimiter", 2),
            ('{"a" 1}', "Expecting ':' delimiter", 5),
            ('{"a": 1,}', "Expecting property name enclosed in double quotes", 8),
            ("01", "Extra data", 1),
            ("1.", "Extra data", 1),
            ('"a\\', "Unterminated string starting at", 0),
            ('"\n"', "Invalid control character at", 1),
            ('"\\q"', "Invalid \\escape", 1),
            ('"\\u12"', "Invalid \\uXXXX escape", 2),
        ]:
            with self.subTest(text), self.assertRaises(json.JSONDecodeError) as caught:
                json.loads(text)
            self.assertEqual((caught.exception.msg, caught.exception.pos), (message, position))


if __name__ == "__main__":
    unittest.main()
