import collections
import copy
import functools
import unittest
import weakref


class Node:
    def __init__(self, *children):
        self.children = list(children)

    def size(self):
        return len(self.children)


class Copies(unittest.TestCase):
    def test_a_shallow_copy_shares_attributes(self):
        node = Node(1)
        twin = copy.copy(node)
        self.assertIsNot(twin, node)
        self.assertIs(twin.children, node.children)

    def test_a_deep_copy_keeps_sharing_and_cycles_at_any_size(self):
        for size in (2, 200):
            shared = Node()
            root = Node(*[Node(shared) for _ in range(size)])
            shared.children.append((root,))
            twin = copy.deepcopy(root)
            first, last = twin.children[0].children[0], twin.children[-1].children[0]
            self.assertIs(first, last)
            self.assertIsNot(first, shared)
            self.assertIs(first.children[0][0], twin)

    def test_a_custom_method_finds_and_leaves_copies_in_the_memo(self):
        class Child:
            def __deepcopy__(self, memo):
                twin = memo[id(self)] = Child()
                twin.parent = memo[id(self.parent)]
                twin.me = copy.deepcopy([self], memo)[0]
                return twin

        parent = Node(Child())
        parent.children[0].parent = parent
        twin = copy.deepcopy(parent)
        self.assertIs(twin.children[0].parent, twin)
        self.assertIs(twin.children[0].me, twin.children[0])

    def test_copies_slots_and_honours_state_methods(self):
        class Slotted:
            __slots__ = ("set", "unset")

        class Forgetful(Node):
            def __getstate__(self):
                return {"children": []}

        slotted = Slotted()
        slotted.set = [1]
        twin = copy.deepcopy(slotted)
        self.assertEqual((twin.set, hasattr(twin, "unset")), ([1], False))
        self.assertEqual(copy.copy(Forgetful(1)).children, [])

    def test_library_containers_and_subclasses_keep_their_type(self):
        class Row(list): ...

        class Size(int): ...

        for value in (
            collections.OrderedDict(a=[1]),
            collections.defaultdict(list, a=[1]),
            collections.deque([[1]], 4),
            collections.Counter("aab"),
            collections.namedtuple("Pair", "a b")([1], 2),
            functools.partial(max, [1], default=2),
            Row([[1]]),
            Size(3),
            {1},
            slice(1, [2]),
            KeyError("a"),
        ):
            for twin in (copy.copy(value), copy.deepcopy(value)):
                self.assertEqual((type(twin), repr(twin)), (type(value), repr(value)))

    def test_a_bound_method_follows_its_instance(self):
        node = Node()
        node.callback = node.size
        twin = copy.deepcopy(node)
        self.assertIs(twin.callback.__self__, twin)

    def test_a_weak_reference_is_its_own_copy(self):
        reference = weakref.ref(Node)
        self.assertIs(copy.copy(reference), copy.deepcopy(reference))

    def test_a_generator_cannot_be_copied(self):
        self.assertRaises(TypeError, copy.deepcopy, (x for x in ()))


if __name__ == "__main__":
    unittest.main()
