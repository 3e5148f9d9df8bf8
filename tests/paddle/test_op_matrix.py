import os
import unittest

import _tensor

MANUAL = os.path.join(os.path.dirname(os.path.abspath(__file__)), "../../docs/tensors.md")


def matrix():
    """The op table in Markdown, with one row for each set of dtypes."""
    groups = {}
    for name, *dtypes in _tensor.op_table():
        groups.setdefault(tuple(str(each).rpartition(".")[2] for each in dtypes), []).append(
            f"`{name}`"
        )
    columns = max(groups, key=len)
    rows = [["Primitives", *columns]]
    for dtypes, names in groups.items():
        rows.append([" ".join(names)] + ["yes" if each in dtypes else "-" for each in columns])
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]])


class OpMatrixTest(unittest.TestCase):
    def test_the_manual_shows_the_current_table(self):
        with open(MANUAL) as manual:
            is_current = f"\n\n{matrix()}\n\n" in manual.read()
        self.assertTrue(is_current, f"put this table in docs/tensors.md:\n{matrix()}")
