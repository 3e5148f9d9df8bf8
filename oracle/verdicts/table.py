"""Writes the rules as the table that Sotto reads. Its preamble tells the format.

How a construct is divided into a heading and operands only decides how well the table reads: one
that fits no form here is a heading by itself.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

PREAMBLE = """\
# What the SOT of Paddle {version} does with each construct, under CPython 3.11.
# Written by `./dev oracle verdicts --learn`; do not edit.
#
# The headings of a block share its rows. A row has an outcome, with Paddle's reason in brackets,
# and a column for each `$` of the heading. It holds for any one entry from each column, so
#
#     $ + $
#       passes: Tensor; number | Tensor
#
# is about `Tensor + Tensor` and `number + Tensor`. `f(*)` is any call of `f` with no other rule.
# Where a row gives no reason, it is the usual one for its outcome:
#
{usual}
#
# After `passes (sizes in doubt)`, Paddle may leave open a size of the result that Sotto knows.
#
# An entry that begins with `@` stands for a whole family:
"""
FAMILIES = {
    "@constants": "None; number; str; symbolic int",
    "@containers": "dict; list; namedtuple; tuple",
    "@containers of Tensor": "dict of Tensor; list of Tensor; tuple of Tensor",
    "@instances": "Layer; dataclass; enum; object",
    "@iterators": "dict_keyiterator; enumerate; generator; iterator; list_iterator; "
    "list_reverseiterator; map; range_iterator; reversed; tuple_iterator; zip",
    "@layer containers": "paddle.nn.LayerDict; paddle.nn.LayerList; paddle.nn.ParameterList; "
    "paddle.nn.Sequential",
    "@numbers": "NumPy scalar; number; symbolic float; symbolic int",
    "@ordered views": "collections.odict_items; collections.odict_keys; collections.odict_values",
    "@other containers": "collections.defaultdict; collections.deque; dict subclass; list subclass",
    "@outside iterators": "outside generator; outside list_iterator",
    "@views": "dict_items; dict_keys; dict_values",
}
# For each effect, its word and its usual reason, as in rules.h.
OUTCOMES = {
    "pass": ("passes", ""),
    "break": ("breaks", "BuiltinFunctionBreak"),
    "fallback": ("falls back", "FallbackError"),
    "skip": ("skips", "skipped frame"),
    "error": ("raises", "InnerError"),
}
DOUBT = "sizes in doubt"
WIDTH = 100
MOST_IN_SHARED_BLOCK = 20  # a function with more rules than this has headings of its own

OPERATORS = "+ - * / // % ** @ << >> & | ^".split()
OPERATORS += [f"{each}=" for each in OPERATORS] + "< <= > >= == !=".split()
FORMS = ["for any in $", "object with $ any", "Tensor[any] = $", "a, b = $", "a, *b = $"]
FORMS += ["given a varying size on $ of $ to $", "given $ as $ to $", "varying size as $ of $"]
FORMS += ["varying size in $ of $", "varying size throughout $ of $"]
FORMS += [f"$ {each} $" for each in (*OPERATORS, "in")]
FORMS += """if $ is None; if $; not $; $ is the same kind; $ is another kind; $ and/or any; -$; +$
~$; yield from $; keep new $; call $; capture paddle.nn.$; capture $; pass **$; pass *$
[*$]; {**$}; {$: any for any}; {$: any}; f'{$}'
set $[$]; del $[$]; $[$]""".replace("\n", "; ").split("; ")
PATTERNS = {form: re.compile(re.escape(form).replace(r"\$", "(.+)")) for form in FORMS}

Row = tuple[tuple[str, ...], ...]  # the entries of each column


def divide_call(callee: str, operands: str, is_common: bool) -> tuple[str, list[str]]:
    if is_common:
        parts = [re.findall(r"(\w+=|)(.*)", each)[0] for each in operands.split(", ")]
        fixed = ("", "any", "..", "*")
        shown = [keyword + (kind if kind in fixed else "$") for keyword, kind in parts]
        return f"{callee}({', '.join(shown)})", [kind for _, kind in parts if kind not in fixed]
    owner, name, rest = re.findall(r"^(.*?\.?)([^.]+?)((?: subclass)?\.__call__|)$", callee)[0]
    return (f"{owner}${rest}($)", [name, operands]) if operands else (f"{owner}${rest}()", [name])


def divide(construct: str, rules_of: Counter[str]) -> tuple[str, list[str]]:
    callee, bracket, operands = construct.partition("(")
    if bracket:
        return divide_call(callee, operands[:-1], rules_of[callee] > MOST_IN_SHARED_BLOCK)
    for form, pattern in PATTERNS.items():
        if found := pattern.fullmatch(construct):
            return form, list(found.groups())
    if found := re.fullmatch(r"(set |del |)(.+)\.(<\w+>|__\w+__)", construct):
        return f"{found[1]}$.{found[3]}", [found[2]]
    owner, dot, name = construct.rpartition(".")
    return (f"{owner}.$", [name]) if dot else (construct, [])


def in_families(entries: list[str]) -> tuple[str, ...]:
    found, rest = [], set(entries)
    for family, text in FAMILIES.items():
        members = set(text.split("; "))
        if members <= set(entries):
            found.append(family)
            rest -= members
    return (*found, *sorted(rest))


def merged(each_alone: list[list[str]]) -> list[Row]:
    """Joins the rows that differ in one column, beginning with the last."""
    rows: list[Row] = [tuple((entry,) for entry in operands) for operands in each_alone]
    for at in reversed(range(len(rows[0]))):
        columns: dict[tuple[Row, Row], list[str]] = defaultdict(list)
        for row in rows:
            columns[row[:at], row[at + 1 :]] += row[at]
        rows = [(*left, in_families(each), *right) for (left, right), each in columns.items()]
    return sorted(rows)


def lines_of(outcome: str, row: Row) -> Iterator[str]:
    """A line that is nearly full ends with its initial, so that a new entry moves few others."""
    line, last = f"  {outcome}{':' if row else ''}", ""
    for at, column in enumerate(row, 1):
        marks = [";"] * (len(column) - 1) + [" |" if at < len(row) else ""]
        for entry in map(str.__add__, column, marks):
            if len(line) + len(entry) >= (WIDTH if entry[0] == last else WIDTH - 8):
                yield line
                line = " " * 5
            line, last = f"{line} {entry}", entry[0]
    yield line


def label(effect: str, reason: str) -> str:
    word, usual = OUTCOMES[effect]
    return word if reason == usual else f"{word} ({reason})"


def preamble(version: str) -> str:
    usual = "\n".join(f"#     {word}: {reason}" for word, reason in OUTCOMES.values() if reason)
    rows = [lines_of(name, (tuple(text.split("; ")),)) for name, text in FAMILIES.items()]
    families = "".join(f"{line}\n" for lines in rows for line in lines)
    return PREAMBLE.format(version=version, usual=usual) + families


def as_table(outcomes: dict[str, tuple[str, str]], version: str) -> str:
    """Takes the effect and the reason for each construct."""
    rules_of = Counter(construct.partition("(")[0] for construct in outcomes)
    headings: dict[str, dict[str, list[list[str]]]] = defaultdict(lambda: defaultdict(list))
    for construct, outcome in outcomes.items():
        heading, operands = divide(construct, rules_of)
        headings[heading][label(*outcome)].append(operands)
    blocks: dict[str, list[str]] = defaultdict(list)
    for heading, groups in sorted(headings.items()):
        order = sorted(groups, key=lambda outcome: (outcome != "passes", outcome))
        rows = [
            line for each in order for row in merged(groups[each]) for line in lines_of(each, row)
        ]
        blocks["\n".join(rows)].append(heading)
    texts = ["\n".join([*shared, rows, ""]) for rows, shared in blocks.items()]
    return "\n".join([preamble(version), *texts])
