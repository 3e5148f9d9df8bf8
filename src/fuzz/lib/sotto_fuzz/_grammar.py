"""The Python that programs are made of, as templates. `_tensor_grammar` has the tensors.

| Hole | Is filled with |
|---|---|
| `$int` | an expression of that kind |
| `$int_var` | a variable or attribute of that kind, which can be assigned |
| `$list_held` | any variable of that kind, so that a change to its contents can be seen |
| `$new_int` | the name of a new variable |
| `$INT`, `$BLOCK`, `$LOOP` | an expression or some statements, which can use the new variables |
| `$int1` | the same text wherever the template repeats it |

A template that begins with `!` may break the graph. Lists hold ints and are never empty, and dicts
hold ints. No template lets a value grow faster than by a constant factor, or shows an address.
"""

# The first of each kind is the simplest.
LITERALS = {
    "int": "1 | 0 | 2 | 3 | -1 | 5 | -4 | 7 | 12 | 100",
    "small": "1 | 0 | 2 | 3",
    "float": "0.5 | 1.0 | -1.5 | 2.0 | 0.1 | 0.0 | -0.0 | 3.25 | 1e-3",
    "bool": "True | False",
    "str": '"a" | "b" | "" | "ab" | "Hi there" | "é,z" | "12"',
    "key": '"a" | "b" | "c" | "a" | "b" | 0 | 1 | True | 1.0 | (1, 2) | None',
    "list": "[1] | [3, 1, 2] | [0, -2] | [4, 4, 5, 6]",
    "dict": '{} | {"a": 1} | {"a": 2, "b": 3} | {"b": 0, 1: 5, "a": 4}',
    "set": "{1} | set() | {0, 8, 2} | {3, 1}",
    "pair": "(1, 2) | (0, -3) | (2, 2)",
    "iterable": "[1] | range(2) | range(3) | (4, 2)",
    "fn": "abs | int | operator.neg",
    "any": "None | 0 | () | ...",
    "error": "ValueError | KeyError | ZeroDivisionError | IndexError",
    "caught": "Exception | Exception | (LookupError, ArithmeticError, ValueError, TypeError)",
}

# What a caller sometimes passes in place of an ordinary value.
ODD_ARGUMENTS = {
    "int": "True | 2**31 | 2**62 | -(2**63) | 2**70 | 2.0",
    "float": "1 | math.inf | math.nan | 1e300 | 5e-324 | False",
    "bool": '0 | 2 | None | "" | [0]',
    "pair": "[1, 2] | (1.0, 2)",
    "list": "(5, 6) | [True, 2]",
}

EXPRESSIONS = {
    "small": """
        $int % 3
        $int % 4
        $int & 1
        len($list) % 4
        min(abs($int), 3)
        int($bool)
    """,
    "int": """
        $int + $int
        $int - $int
        $int + 1
        $int * $small
        $int * -2
        -$int
        ~$int
        $int // ($small + 1)
        $int // -2
        $int % 5
        $int % -3
        $int & $int
        $int | $small
        $int ^ $int
        $int >> $small
        $int << $small
        ($int % 7) ** $small
        pow($int, 2, 11)
        abs($int)
        min($int, $int)
        max($int, $int, 0)
        divmod($int, 3)[$bool]
        $int.bit_length()
        round($int, -1)
        $bool + $bool
        $int if $bool else $int
        $int or $int
        $int and $int
        int(math.tanh($float) * 9)
        round(math.sin($int) * 5)
        math.floor($int / 4)
        math.gcd($int, 12)
        hash($pair) % 7
        len($list)
        len($dict)
        len($set)
        len($str)
        len(range($small, $int % 9))
        $list[0]
        $list[-1]
        $list1[$int % len($list1)]
        $list1[-1 - $int % len($list1)]
        $list.count($int)
        sum($iterable)
        max($iterable, default=0)
        min($list[:4], key=$fn)
        next(iter($iterable), 0)
        functools.reduce(operator.sub, $iterable, $int)
        $pair[0]
        $pair[$bool]
        $dict.get($key, $int)
        $dict_held.setdefault($key, $int)
        $dict_held.pop($key, 0)
        $str.find("a")
        $fn($int)
        $fn(*[$int])
        (lambda p, *rest, q=1, **more: p + q + len(rest) + len(more))(*$pair, q=$int, z=0)
        $box.n
        $box.limit
        $box.twice
        $box.method($int)
        getattr($box, "extra", $int)
        vars($box).get("n", 0)
        $box[$int]
        $box + $int
        $box($int)
        $box.scaled($int)
        type($box).scaled($int)
        $box.fixed($int)
        len($box)
        range(9)[$box]
        (lambda g, k: g(g, k))(lambda g, k: k and k + g(g, k - 1), $small)
        $table.get(Key($small), $int)
        $table.get($small, $int)
        $point.x + $point[1]
        $record.first
        $record.second
        $queue[0]
        $counter[$key]
        $tensor.ndim
        ! int(np.array($pair, "float64").argmax())
        $tensor.size
        sum($tensor.shape)
        len($tensors)
        ! next($stream, -1)
        ! int(($tensor > 0).sum())
        ! len(paddle.nonzero($tensor.flatten() > 1))
    """,
    "float": """
        $float + $float
        $float - $int
        $float * 0.5
        $float * $small
        $int * 0.25
        $int / 4
        $float / ($small + 1)
        $float // 2
        $float % 1.5
        2.0 ** -$small
        -$float
        abs($float)
        float($int)
        round($float, 1)
        min($float, $float)
        max($float, 0.0)
        math.sqrt(abs($float))
        math.exp(-abs($float))
        math.log(abs($int) + 1)
        math.tanh($float)
        math.atan2($float, $int)
        math.fsum($list)
        $float if $bool else $float
        $float or $float
        $box.rate
        ! float($tensor.astype("float32").sum())
        ! $tensor.astype("float64").mean().item()
    """,
    "bool": """
        $int < $int
        $int <= $small
        $int == $int
        $int != $small
        $int > 2
        0 <= $int < 4
        $float < $float
        $float == $int
        $float >= 0
        not $int
        not $bool
        bool($float)
        bool($dict)
        bool($str)
        $bool and $bool
        $bool or $bool
        $bool ^ $bool
        $int in $list
        $int in $set
        $int in range($small, 6)
        $key in $dict
        $key not in $dict
        $str in $str
        $str == $str
        $str < $str
        $list == $list
        $list is $list
        $dict is not $dict
        $dict == $dict
        $pair < $pair
        [$float] == [$float]
        $float1 in ($float1, $float)
        $set <= $set
        $any is None
        isinstance($any, int)
        isinstance($any, (list, tuple, float))
        type($int) is int
        callable($any)
        any($INT > 2 for $new_int in $iterable)
        all($iterable)
        $box is $box
        hasattr($box, "extra")
        type($box).__name__ == "Box"
        bool($box)
        $int in $box
        Key($small) in $table
        $point == $pair
        $record == $record
        $tensor.stop_gradient
        $tensor.is_contiguous()
        $tensor is $tensor
        $tensor.shape == $tensor.shape
        $tensor.dtype == paddle.float32
        paddle.is_grad_enabled()
        ! bool($tensor.astype("float32").sum() > 0)
        ! bool(($tensor > 2).any())
        ! id($list_held) == id($list_held)
    """,
    "str": """
        ($str + $str)[:9]
        ($str * $small)[:9]
        $str[::-1]
        $str[$small:]
        $str.upper()
        $str.strip("a")
        $str.replace("a", "b")
        $str.split(",")[-1]
        str($int)
        repr($float)
        str($list)[:9]
        "{:>3}|{:.2f}".format($int, $float)
        "%s %d" % ($bool, $int)
        "-".join(map(str, $iterable))[:9]
        f"{$int_held:>3}{$float_held!r}"
        f"{$int_held:{$int_held % 4}} {$list_held}"[:9]
        f"{$str_held=}"[-9:]
        chr(97 + $small)
        type($any).__name__
        $str if $bool else $str
        str($tensor.shape)
    """,
    "key": """
        $small
        $str
        $pair
    """,
    "list": """
        [$int]
        [$int, $int, $int]
        [*$iterable, $int][-5:]
        ($list + $list)[:6]
        $list[:2] * ($small + 1)
        $list[::-1]
        $list[::2]
        $list[$small:] or [0]
        $list[: $small + 1]
        $list.copy()
        list($pair)
        sorted($list)
        sorted($list[:4], key=$fn, reverse=$bool)
        [$INT for $new_int in $list[:4]]
        [$INT for $new_int in $iterable if $BOOL] or [1]
        copy.deepcopy($list)
        $list if $bool else $list
        $box.items
        ! (np.arange($small + 1) * $small).tolist()
        $tensor.shape + [$int]
        ! ($tensor.flatten()[:3] > 0).astype("int64").tolist() or [0]
    """,
    "dict": """
        {$key: $int}
        {$key: $int, $key: $int}
        {**$dict, $key: $int}
        $dict | $dict
        dict($dict, c=$int)
        $dict.copy()
        dict(zip("abc", $iterable))
        dict.fromkeys($list[:3], $int)
        {$new_int1 % 3: $INT for $new_int1 in $iterable}
        collections.OrderedDict(a=$int)
        collections.defaultdict(int, $dict)
        $dict if $bool else $dict
    """,
    "set": """
        {$int, $small}
        set($list[:4])
        $set | $set
        $set & $set
        $set - {$small}
        {$INT % 9 for $new_int in $iterable}
    """,
    "pair": """
        ($int, $int)
        $pair[::-1]
        divmod($int, 4)
        tuple($list * 2)[:2]
        ($pair + $pair)[1:3]
        max($pair, $pair)
    """,
    "iterable": """
        range($small)
        range($small, 4)
        range(3, $small, -1)
        $list[:4]
        $pair
        reversed($list[:3])
        list($dict.values())[:3]
        sorted($set)[:3]
        list($set)[:3]
        map($fn, $pair)
        filter(None, $list[:4])
        itertools.islice($list, 3)
        itertools.chain($pair, range($small))
        itertools.accumulate($pair)
        ($INT for $new_int in $pair)
        $generator($int)
        $box
        list($queue)[:3]
        ! itertools.islice($stream, 2)
    """,
    "fn": """
        lambda $new_int: $INT
        lambda $new_int, k=$int: $INT + k
        functools.partial(operator.add, $int)
        $int.__add__
        $box.method
        $fn if $bool else $fn
    """,
    "box": """
        $box if $bool else $box
        type($box)($int)
        copy.copy($box)
    """,
    "record": """
        type($record)($int, $int)
        copy.copy($record)
    """,
    "tensors": """
        $tensors[:2]
        $tensors[::-1]
    """,
    "any": """
        $int
        $int
        $float
        $bool
        $str
        $list
        $dict
        $set
        $pair
        $box
        $record
        $fn
        $tensor
        [$any, $any]
        ($any, $any)
        {"k": $any}
        [$list] * 2
        iter($list)
        range($int % 5)
        slice($int, None)
        $error($int)
        sys.exception()
        $bag[-1]
        $iterable
        $point._replace(x=$int)
        $queue
        $dict.items()
        $dict.keys() & $set
        iter($dict)
        iter($str)
        enumerate($list, $int)
        zip($list, $str)
        reversed($list)
        $list.append
        $int * 2**62 + $int
        (abs($int) + 1) ** -1
    """,
}

# Expressions that raise for some inputs.
EXPRESSIONS["risk"] = """
    $int // $small
    $int % $small
    $float / $small
    $list[$int]
    $dict[$key]
    $list.index($int)
    $pair[$small]
    int($str)
    math.sqrt($int)
    math.log($float)
    int($float)
    2**$int1 if abs($int1) < 99 else None + 1
    $box.extra
    next(iter($set))
    $tensor.reshape([$small + 1, -1])
    $tensor.flatten()[$int]
    $tensor.flatten()[paddle.to_tensor([0, 1]) * ($int % 9)]
    $tensor.astype("int64") // $small
    7 // $tensor.astype("int32")
    $tensor + $tensor
"""

STATEMENTS = """
    $int_var = $int
    $int_var += $int
    $int_var += 1
    $int_var -= $small
    $int_var1, $int_var2 = $int_var2, $int_var1
    $int_var = $int_var = $int
    $int_var, $int_var = $pair
    $new_int, *_ = $list
    $new_list = [($new_int1 := $int), $new_int1 + 1]
    $float_var = $float
    $float_var *= 0.5
    $float_var += $float
    $bool_var = $bool
    $str_var = $str
    $pair_var = $pair
    $list_var = $list
    $dict_var = $dict
    $set_var = $set
    $box_var = $box
    $any_var = $any
    $list_var += [$int]
    $list_held.append($int)
    $list_held.append($int)
    $list_held.extend($pair)
    $list_held.insert($int % 4 - 1, $int)
    $list_held[0] = $int
    $list_held[-1] += $int
    $list_held1[$int % len($list_held1)] = $int
    $list_held[1:2] = $pair
    $list_held.reverse()
    $list_held.sort()
    $list_held.sort(key=abs, reverse=$bool)
    del $list_held[$small + 1 :]
    heapq.heappush($list_held, $int)
    $dict_held[$key] = $int
    $dict_held[$key] = $int
    $dict_held1[$key1] = $dict_held1.get($key1, 0) + $int
    $dict_held.pop($key, None)
    $dict_held.update($dict)
    $dict_held.update(b=$int)
    $dict_var |= {$key: $int}
    $dict_held.clear()
    $set_held.add($int % 20)
    $set_held.discard($small)
    $set_var ^= $set
    $bag.append($any)
    $bag[0] = $any
    $bag1.append($bag1)
    $box.n = $int
    $box.n += $small
    $box.extra = $int
    $box.limit = $int
    $box.twice = $int
    $box.rate = $float
    $box.items = $list
    $box[$int] = $int
    type($box).limit = $int
    type($box).extra = $int
    type($box).method = lambda self, v: v - $small_literal
    $box.method = abs
    setattr($box, "n", $int)
    vars($box).pop("extra", None)
    vars($box)["n"] = $int
    $record.first = $int
    $record.second += $int
    $queue.append($int)
    $queue.rotate($small)
    $counter[$key] += 1
    $counter.update($pair)
    $fn($int)
    $layer.train() if $bool else $layer.eval()
    $tensors[0] = $loose
    $slot_var = lambda v: v * $small_literal + $small_literal
    $slot_var = abs
    $function.__defaults__ = ($small_literal,)
    $table[Key($small)] = $int
    $table[$small] = $int
    $table.pop(Key($small), None)
    $point_var = $point._replace(y=$int)
    $stream_var = iter($list[:4])
    $stream_var = $generator($int)
    $stream_var = map(abs, range($int % 5, 9))
    $box.__dict__ = {"n": $int, "items": $list}
    type($box).__bool__ = lambda self: self.n > $small_literal
    globals()["round"] = lambda v, digits=0: $small_literal
    globals().pop("round", None)
    ! $box.__class__ = type($box)
    ! $any_var = len(locals()) > 0
    $any_var = sorted(getattr(sys.modules["builtins"], "loc" + "als")())
    paddle.seed($small)
    paddle.set_default_dtype("float64" if $bool else "float32")
    ! print($int, $str)
    ! print($list, $float, $dict, sep=";")
    ! psdb.breakgraph()
    ! psdb.breakgraph()
    ! next($stream, None)
"""

# These are separated by blank lines. `$RETURN` needs a function.
COMPOUND_STATEMENTS = """
    if $bool:
        $BLOCK

    if $bool:
        $BLOCK
    else:
        $BLOCK

    if $int:
        $BLOCK
    elif $bool:
        $BLOCK

    if $bool:
        $RETURN

    ! if $tensor.astype("float32").mean() > 0:
        $BLOCK
    else:
        $BLOCK

    ! if $bool:
        psdb.fallback()

    if len($list_held1) > 1:
        $int_var = $list_held1.pop()

    if len($list_held1) > 1:
        del $list_held1[0]

    if $key1 in $dict_held1:
        del $dict_held1[$key1]

    if $dict_held1:
        $int_var = $dict_held1.popitem()[1]

    if $set_held1:
        $int_var = $set_held1.pop()

    if "extra" in vars($box1):
        del $box1.extra

    for $new_int in $iterable:
        $LOOP

    for $new_int in range($small + 1):
        $LOOP
    else:
        $BLOCK

    for $new_int, $new_int in zip(range(3), $list):
        $LOOP

    for $new_int, $new_int in enumerate($iterable):
        $LOOP

    for $new_key, $new_int in list($dict.items())[:3]:
        $LOOP

    $new_counted1 = $small
    while ($new_counted1 := $new_counted1 + 1) < 4:
        $LOOP

    try:
        $BLOCK
        $any_var = $risk
    except $caught:
        $BLOCK

    try:
        $any_var = $risk
    except $caught as error:
        $str_var = type(error).__name__ + str(error)[:9]
    else:
        $BLOCK
    finally:
        $BLOCK

    try:
        $BLOCK
    finally:
        $BLOCK

    try:
        if $bool:
            raise $error1($int)
        $BLOCK
    except $error1 as error:
        $bag.append(error)
        $BLOCK

    try:
        try:
            $risk
        except $caught as inner:
            $BLOCK
            raise $error($str) from inner
    except Exception as error:
        $any_var = error

    try:
        try:
            assert $bool, $int
        except AssertionError:
            $BLOCK
            raise
    except AssertionError:
        $any_var = sys.exception()

    try:
        for $new_key in $dict_held1:
            $dict_held1.pop($key, None)
    except RuntimeError:
        $BLOCK

    with contextlib.suppress(Exception):
        $BLOCK
        $any_var = $risk
        $BLOCK

    with $box as $new_int:
        $BLOCK

    with $manager($int) as $new_int:
        $BLOCK

    with paddle.no_grad():
        $BLOCK

    with contextlib.suppress(NameError):
        if $bool:
            maybe = $int
        $any_var = maybe
        del maybe

    for $new_int in $iterable:
        try:
            if $bool:
                continue
            $LOOP
        finally:
            $BLOCK

    ! for _, $new_int in zip(range(2), $stream):
        $LOOP

    match $box:
        case Box(n=1 | 2):
            $BLOCK
        case Box(items=[_, $new_int1]) | Box(n=$new_int1):
            $int_var = $new_int1

    match $any:
        case int(0 | 1) | None:
            $BLOCK
        case [_, *_] | {"a": _}:
            $BLOCK
        case str() | float():
            $BLOCK

    match $pair:
        case (1, $new_int1) if $bool:
            $BLOCK
        case ($new_int1, _):
            $BLOCK
"""

JUMPS = """
    if $bool:
        break

    if $bool:
        continue
"""

# These end a call with an exception, for some inputs.
FAILING_STATEMENTS = """
    $risk

    assert $bool or $bool, $str

    if sys.exception() and $bool:
        raise

    if $int % 3 == 0:
        raise $error($int)
"""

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
