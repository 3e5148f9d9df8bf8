"""What stands around the captured function: its calls, and the objects and classes that it uses."""

# What may surround a call of the captured function.
CALLS = """
    with paddle.no_grad():
        $CALL

    try:
        raise $error($int)
    except Exception:
        $CALL

    for $new_int in range(4):
        $CALL
        $BLOCK

    for $int_var in range(-2, 4):
        $CALL
"""

# Each gives the program a variable of one kind, which has no literal.
DEFINITIONS = {
    "bag": ["$new_bag = [$any]"],
    "queue": ["$new_queue = collections.deque($list, maxlen=4)"],
    "counter": ["$new_counter = collections.Counter($list)"],
    "stream": [
        "$new_stream = iter(range($small, 9))",
        "$new_stream = itertools.cycle($pair)",
        "$new_stream = (v * 2 for v in range(20))",
    ],
    "slot": ["$new_slot = abs", "$new_slot = lambda v: v + $small_literal"],
    "point": ['$new_point = collections.namedtuple("Point", "x y")($int, $int)'],
    "table": [
        """
        class Key(int):
            __hash__ = int.__hash__
            __eq__ = lambda self, other: self % 2 == other % 2
        $new_table = {$small: $int}
        """
    ],
    "record": [
        """
        @dataclasses.dataclass
        class Record:
            first: int
            second: int = $small_literal
        $new_record = Record($int)
        """,
        """
        class Record:
            __slots__ = ("first", "second")
            def __init__(self, first, second):
                self.first, self.second = first, second
        $new_record = Record($int, $int)
        """,
    ],
}

# The members of `Box`. The holes in a method can use `self.n`, `self.items` and its int `v`.
BOX_MEMBERS = """
    n = 1

    rate = $float

    limit = $small_literal

    items = [2]

    def __init__(self, v=0):
        $FIELDS

    def method(self, v):
        $BODY

    def __call__(self, v):
        $BODY

    def __add__(self, v):
        $BODY

    def __getitem__(self, v):
        return self.items[v % len(self.items)]

    def __setitem__(self, v, value):
        self.items[v % len(self.items)] = value

    twice = property(lambda self: self.n * 2, lambda self, v: setattr(self, "n", v // 2))

    def __len__(self):
        return len(self.items) - 1

    def __iter__(self):
        yield from self.items[:3]

    def __index__(self):
        return self.n % 9

    def __getattr__(self, name):
        return self.limit if name == "extra" and self.n > 4 else object.__getattribute__(self, name)

    scaled = classmethod(lambda cls, v: cls.limit * (v % 5))

    fixed = staticmethod(abs)

    def __enter__(self):
        self.n += 1
        return self.n

    def __exit__(self, kind, error, traceback):
        self.items.append(0 if kind is None else 1)
"""

BOX_FIELDS = """
    self.n = v
    self.items = [v, $small_literal]
    self.rate = 0.25
"""

SUBCLASS = """
    class Crate(Box):
        limit = 9
        def method(self, v):
            return super().method(v) + $small_literal
"""
