"""The statements of a function's body."""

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
