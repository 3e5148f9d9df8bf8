"""Parts of Python that need state of their own, and many statements about it to show a fault.

A program has each theme or not. Its definitions come first, and its statements are then drawn
often, both in the captured function and between calls. The holes are as in `_grammar`.
"""

# A lease is an object whose death is seen in a list. The witness holds none of them, and does not
# look into a keeper.
LIFETIMES = """
    deaths = [0]
    class Lease:
        is_mortal = True
        def __init__(self, tag):
            self.tag = tag
        def __del__(self):
            deaths.append(self.tag)
    def tenancy(tag):
        try:
            with paddle.set_grad_enabled(tag % 3 > 0):
                yield tag
                yield from (1, 2)
        finally:
            deaths.insert(0, tag)
    def started(tag):
        generator = tenancy(tag)
        next(generator)
        return generator
    class Token:
        is_mortal = True
    def watched(tag, references=[]):
        token = Token()
        references.append(weakref.ref(token, lambda _: deaths.append(-tag)))
        return token
    $new_lease = started($small_literal)
    $new_keeper = types.SimpleNamespace(one=Lease(7), row=[watched(8)], named={"a": started(9)})
"""

LEASES = """
    started($int)
    started($int)
    Lease($int)
    watched($int)
    tenancy($int)
    object.__new__(Token)
    copy.copy(Lease($int))
    $keeper.one
    $keeper.named.get($key)
    ($keeper.row or [None])[-1]
    ($keeper.row or [None]).pop()
    $keeper.named.pop($key, None)
"""

LIFETIME_STATEMENTS = """
    $lease_var = $lease
    $lease_var = None
    $new_lease = $lease
    $lease
    $keeper.one = $lease
    $keeper.one = None
    $keeper.one = [($lease, $int)]
    $keeper.one = types.SimpleNamespace(inner=$keeper.one)
    $keeper1.one, $lease_var1 = $lease_var1, $keeper1.one
    $keeper.row.append($lease)
    $keeper.row.clear()
    $keeper.row.reverse()
    $keeper.row[:1] = [$lease]
    $keeper.row = [$lease, $lease]
    $keeper.named[$key] = $lease
    $keeper.named[$lease] = $int
    $keeper.named.pop($key, None)
    $keeper.named.clear()
    $keeper1.named["t"] = $lease; del $keeper1.named["t"]; deaths.append(3)
    $keeper1.named["t"] = $lease; $keeper1.named.clear(); deaths.append(4)
    $keeper.named = {"a": $lease}
    $new_bool = $lease in $keeper.named
    $new_int = len($keeper.named)
    $new_int = deaths[0] + deaths[-1]
    $new_list = deaths[-3:]
    $new_bool = paddle.is_grad_enabled()
    deaths.append($int)
    $new_any = next($lease1, 0) if hasattr($lease1, "send") else None
    (lambda held: deaths.append(5))([$lease])
    Token.__del__ = lambda self: deaths.append(6)
"""

CLASSES = """
    class Meta(type):
        level = 1
    class Rival(type):
        level = 2
    class Base(metaclass=Meta):
        size = 1
    class Left(Base):
        def side(self):
            return super().size
    class Right(Base):
        size = 3
        def side(self):
            return -self.size
    def complaint(value):
        try:
            return value + 1
        except TypeError as error:
            return str(error)
    $new_member = Left()
    $new_class = Right
    $new_roll = {Left(): 1, (Right(), Base): 2}
"""

MEMBERS = """
    Left()
    Right()
    next(iter($roll))
    list($roll)[1][0]
"""

CLASS_EXPRESSIONS = """
    Base
    Left
    type($member)
    type($member).__base__
    list($roll)[1][1]
"""

CLASS_STATEMENTS = """
    $class.__name__ = $str + "N"
    $class.__qualname__ = $str + "Q"
    $class.__module__ = __name__
    $class.__doc__ = $str
    $class.__class__ = Meta if $bool else Rival
    type($class).__name__ = $str + "M"
    type($class).level = $int
    $class.size = $int
    $class.size = property(lambda self: $small_literal) if $bool else 2
    $class.__len__ = lambda self: $small_literal
    $class.__getattr__ = lambda self, name: $small_literal if name == "lack" else object().lack
    $member.__class__ = Left if $bool else Right
    $member_var = $member
    $class_var = $class
    $new_str = $class.__name__
    $new_str = $class.__qualname__
    $new_str = repr($class)
    $new_str = type($member).__name__
    $new_str = type($class).__name__
    $new_any = $class.__doc__
    $new_any = [each.__name__ for each in $class.__mro__]
    $new_any = [each.__name__ for each in Base.__subclasses__()]
    $new_int = $class.level
    $new_any = $member.size
    $new_any = getattr($member, "lack", None)
    $new_bool = bool($member)
    $new_bool = isinstance($member, Left)
    $new_bool = isinstance($class, Rival)
    $new_str = complaint($member)
"""

# Each is its definitions, and its statements.
THEMES = {"lifetimes": (LIFETIMES, LIFETIME_STATEMENTS), "classes": (CLASSES, CLASS_STATEMENTS)}
EXPRESSIONS = {"lease": LEASES, "member": MEMBERS, "class": CLASS_EXPRESSIONS}
