import gc
import unittest
import weakref


class Thing:
    def method(self):
        return self


class WeakReferences(unittest.TestCase):
    def test_containers_forget_dead_objects(self):
        kept, lost = Thing(), Thing()
        by_key = weakref.WeakKeyDictionary({kept: 1, lost: 2})
        by_value = weakref.WeakValueDictionary(kept=kept, lost=lost)
        members = weakref.WeakSet([kept, lost])
        del lost
        self.assertEqual([len(by_key), len(by_value), len(members)], [1, 1, 1])
        self.assertEqual(
            (dict(by_key), list(by_value), list(members)), ({kept: 1}, ["kept"], [kept])
        )
        self.assertNotIn(1, by_key)

    def test_a_replaced_value_does_not_take_its_key_along(self):
        old, new = Thing(), Thing()
        table = weakref.WeakValueDictionary(key=old)
        table["key"] = new
        del old
        self.assertIs(table["key"], new)

    def test_methods_and_proxies_last_as_long_as_the_instance(self):
        thing = Thing()
        method, proxy = weakref.WeakMethod(thing.method), weakref.proxy(thing)
        proxy.size = 3
        self.assertEqual((method()().size, proxy.method()), (3, thing))
        del thing
        self.assertIsNone(method())
        self.assertRaises(ReferenceError, getattr, proxy, "size")

    def test_a_finalizer_runs_once_even_for_a_cycle(self):
        log = []
        thing = Thing()
        thing.me = thing
        finalizer = weakref.finalize(thing, log.append, "gone")
        self.assertTrue(finalizer.alive)
        del thing
        gc.collect()
        self.assertEqual(
            (log, finalizer.alive, finalizer(), log), (["gone"], False, None, ["gone"])
        )


if __name__ == "__main__":
    unittest.main()
