"""Objects die at the same moment captured as eager."""

import copy
import gc
import weakref
from types import SimpleNamespace

import paddle
import sotto
from harness import CaptureCase, scenario
from paddle.jit.sot import symbolic_translate


class Lease:
    def __init__(self, log):
        self.log = log

    def __del__(self):
        self.log.append("died")


class Plain:
    pass


def started(log):
    def wait():
        try:
            yield
        finally:
            log.append("closed")

    generator = wait()
    next(generator)
    return generator


def watched(log, references=[]):  # noqa: B006
    token = Plain()
    references.append(weakref.ref(token, lambda _: log.append("called back")))
    return token


def dropping(drop):
    """A test that `drop` ends each kind of object there and then, even on a call that hits."""

    def play(wrap):
        def step(box, log):
            drop(box)
            log.append("after")

        log = []
        for make in lambda log: Plain(), Lease, started, watched:
            for place in "one", "row", "named":
                box = SimpleNamespace(one=None, row=[None], named={"a": None})
                if place == "one":
                    box.one = [(make(log),)]
                else:
                    getattr(box, place)[0 if place == "row" else "a"] = make(log)
                wrap(step)(box, log)
                log.append("returned")
        return log

    return scenario(fallbacks=["clean-up"])(play)


class Dropping(CaptureCase):
    test_by_assigning_an_attribute = dropping(lambda box: setattr(box, "one", None))
    test_by_deleting_an_attribute = dropping(lambda box: delattr(box, "one"))
    test_by_clearing_a_list = dropping(lambda box: box.row.clear())
    test_by_assigning_a_key = dropping(lambda box: box.named.update(a=1))
    test_by_replacing_all_attributes = dropping(lambda box: vars(box).clear())

    @scenario(fallbacks=["clean-up"])
    def test_a_dropped_generator_restores_the_grad_mode_in_time(wrap):
        def batches():
            with paddle.no_grad():
                yield

        def step(x):
            nonlocal stream
            stream = None
            return (x * 2).stop_gradient

        stream = batches()
        next(stream)
        return wrap(step)(paddle.to_tensor([1.0], stop_gradient=False))

    @scenario(fallbacks=["clean-up"])
    def test_after_being_stored_in_something_that_dies(wrap):
        def step(box, log):
            box.inner.lease, box.lease = box.lease, None
            box.inner = None
            log.append("after")

        log = []
        wrap(step)(SimpleNamespace(inner=Plain(), lease=Lease(log)), log)
        return log

    @scenario(fallbacks=["clean-up"])
    def test_a_new_generator_stored_in_something_that_dies(wrap):
        def step(box, log):
            box.named["a"] = started(log)
            box.named = None
            log.append("after")

        log = []
        wrap(step)(SimpleNamespace(named={}), log)
        return log

    @scenario(breaks=["class-definition"])
    def test_a_finalizer_that_comes_later_is_not_run(wrap):
        class Late:
            pass

        def step(box):
            box.late = None
            Late.__del__ = lambda self: log.append("died")

        log = []
        wrap(step)(SimpleNamespace(late=Late()))
        return log

    @scenario(translations=1)
    def test_moving_one_is_no_fallback(wrap):
        def step(box):
            box.first, box.second = [box.second], box.first.pop()
            box.named["a"] = box.named.pop("a")

        log = []
        box = SimpleNamespace(first=[Lease(log)], second=Lease(log), named={"a": Lease(log)})
        for _ in range(3):
            wrap(step)(box)
        return log.copy()


class MadeInTheCall(CaptureCase):
    @scenario(breaks=["finalizer"], fallbacks=["clean-up"])
    def test_a_finalizer_runs_once_and_at_once(wrap):
        def live_briefly(log):
            Lease(log)
            log.append("after")

        log = []
        for _ in range(2):
            wrap(live_briefly)(log)
        return log

    @scenario()
    def test_a_generator_that_passes_through_a_dict(wrap):
        def step(table, log):
            table["a"] = started(log)
            del table["a"]
            log.append("deleted")
            table["b"] = started(log)
            table.clear()
            log.append("cleared")

        log = []
        for _ in range(2):
            wrap(step)({}, log)
        return log

    @scenario()
    def test_a_class_may_gain_a_finalizer(wrap):
        class Late:
            pass

        def step(original, log):
            copy.copy(original)
            log.append("after")

        log, original = [], Late()
        wrap(step)(original, log)
        Late.__del__ = lambda self: log.append("died")
        wrap(step)(original, log)
        return log.copy()

    @scenario(breaks=["native-call", "native-call"])
    def test_a_variable_that_is_never_read_again_still_holds_its_object(wrap):
        def step(x):
            y = x + 1
            reference = weakref.ref(y)
            return reference() is None

        return wrap(step)(paddle.ones([1]))


class HeldByTheCache(CaptureCase):
    def assert_lets_go(self, use):
        log = []
        lease = Lease(log)
        for _ in range(2):
            use(lease)
        del lease
        self.assertEqual(log, ["died"])

    def test_an_address(self):
        self.assert_lets_go(symbolic_translate(lambda item: hash(item)))

    def test_keys_and_items_of_sets(self):
        count = symbolic_translate(lambda held: len(list(held)))
        self.assert_lets_go(lambda item: count({item: 1}))
        self.assert_lets_go(lambda item: count({(1, (item,)): 1}))
        self.assert_lets_go(lambda item: count({item}))
        self.assert_lets_go(lambda item: count({frozenset([item]): 1}))

    def test_a_key_that_is_handed_back(self):
        keys = symbolic_translate(lambda held: [*held])
        self.assert_lets_go(lambda item: self.assertIs(keys({item: 1})[0], item))

    def test_a_cycle(self):
        log = []
        lease = Lease(log)
        lease.table = {lease: 1}
        symbolic_translate(lambda held: [*held])(lease.table)
        del lease
        gc.collect()
        self.assertEqual(log, ["died"])

    def test_another_object_at_the_same_address_is_a_miss(self):
        address = symbolic_translate(lambda item: [hash(item)])
        with sotto.record() as events:
            for _ in range(3):
                item = Plain()
                self.assertEqual(address(item), [hash(item)])
                del item
        self.assertEqual(events.hits, 0)
