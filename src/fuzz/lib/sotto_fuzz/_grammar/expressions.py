"""Literals and expressions of each kind of Python value."""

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
