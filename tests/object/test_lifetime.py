"""When objects die. These pass under CPython too."""

import gc
import unittest
import weakref


class Node:
    def __init__(self, log=None):
        self.log = log

    def __del__(self):
        if self.log is not None:
            self.log.append("died")


class Lifetime(unittest.TestCase):
    def test_the_last_reference_frees_at_once(self):
        log = []
        node = Node(log)
        watcher = weakref.ref(node, lambda _: log.append("callback"))
        del node
        self.assertEqual((log, watcher()), (["died", "callback"], None))

    def test_cycles_through_every_kind_of_container_are_collected(self):
        def through_generator(node):
            yield node

        wraps = [
            lambda n: [n],
            lambda n: {0: n},
            lambda n: {n},
            lambda n: (n,),
            lambda n: lambda: n,
        ]
        wraps += [through_generator, ValueError, lambda n: type("Holder", (), {"held": n})]
        for wrap in wraps:
            log = []
            node = Node(log)
            node.cycle = wrap(node)
            del node
            gc.collect()
            self.assertEqual(log, ["died"], wrap)

    def test_collection_needs_no_asking(self):
        log = []
        for _ in range(100_000):
            node = Node(log)
            node.cycle = node
        self.assertGreater(len(log), 50_000)

    def test_a_finalizer_may_revive_its_object_and_runs_once(self):
        revived = []

        class Phoenix:
            def __del__(self):
                revived.append(self)

        bird = Phoenix()
        bird.cycle = bird
        del bird
        gc.collect()
        self.assertIs(revived[0].cycle, revived[0])
        revived.clear()
        gc.collect()
        self.assertEqual(revived, [])

    def test_an_instance_may_be_collected_with_its_class_and_that_one_s_base(self):
        class Base:
            pass

        class Derived(Base):
            pass

        instance = Derived()
        instance.cycle = instance
        references = [weakref.ref(each) for each in (Base, Derived, instance)]
        del Base, Derived, instance
        gc.collect()
        self.assertEqual([reference() for reference in references], [None] * 3)

    def test_a_long_chain_is_freed_without_deep_recursion(self):
        log = []
        chain = Node(log)
        for _ in range(300_000):
            chain = [chain]
        self.assertRaises(RecursionError, repr, chain)
        del chain
        self.assertEqual(log, ["died"])


if __name__ == "__main__":
    unittest.main()
