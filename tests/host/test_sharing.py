"""What one process would have only one of: its stack and its loggers. And forks of both."""

import io
import logging
import os
import pathlib
import random
import sys
import unittest
import warnings

import numpy as np
import paddle
from guests import guest
from refusals import refusal

MARK = "of this module"


class Frames(unittest.TestCase):
    def test_hosted_code_sees_its_callers(self):
        def inner():
            return guest.callers(), sys._getframe().f_lineno

        (seen, line), here = inner(), sys._getframe().f_lineno
        self.assertEqual(seen, [("inner", line), ("test_hosted_code_sees_its_callers", here)])

    def test_it_sees_their_variables_and_functions(self):
        def typed(size: int, name: str):
            return guest.mistyped_arguments()

        self.assertEqual([typed(1, "a"), typed(1, 2)], [[], ["name"]])
        self.assertEqual(guest.call(typed, "a", "b"), ["size"])
        self.assertEqual(guest.callers_global("MARK"), MARK)

    def test_a_warning_blames_the_programs_line(self):
        with warnings.catch_warnings(record=True) as seen:
            warnings.simplefilter("always")
            guest.call(guest.warnings.warn, "old", DeprecationWarning, 2)
        self.assertEqual([each.filename for each in seen], [sys._getframe().f_code.co_filename])

    def test_the_frames_of_a_hosted_caller_are_refused(self):
        for look in (lambda: sys._getframe(2), lambda: sys._getframe().f_back):
            self.assertIn("hosted caller", refusal(guest.call, look))

    def test_frames_beyond_those_that_cross_are_refused(self):
        search = "it = sys._getframe()\nwhile it: it, _ = it.f_back, it.f_globals.get('__name__')"

        def descend(depth):
            return descend(depth - 1) if depth else guest.do(search)

        self.assertEqual(refusal(descend, 1), "")
        self.assertIn("innermost 48", refusal(descend, 60))


class Filters(unittest.TestCase):
    def test_those_that_hosted_code_sets_serve_the_program(self):
        with warnings.catch_warnings():
            guest.do("warnings.filterwarnings('error', 'mi.e')")
            self.assertRaises(UserWarning, warnings.warn, "Mine")
        with warnings.catch_warnings(record=True) as seen:
            guest.do(
                "with warnings.catch_warnings():\n warnings.simplefilter('ignore')\n warn_here()",
                warn_here=lambda: warnings.warn("hidden", stacklevel=1),
            )
            warnings.warn("mine", stacklevel=1)
        self.assertEqual([str(each.message) for each in seen], ["mine"])

    def test_the_programs_later_ones_come_first(self):
        with warnings.catch_warnings():
            guest.do("warnings.simplefilter('ignore')")
            warnings.simplefilter("error")
            self.assertRaises(UserWarning, guest.warn)


class Loggers(unittest.TestCase):
    def test_classes_that_hosted_code_puts_in_place_are_refused(self):
        for setter, stock, use in (
            ("setLoggerClass", "Logger", lambda: logging.getLogger("new")),
            ("setLogRecordFactory", "LogRecord", lambda: logging.root.error("never")),
        ):
            guest.do(f"logging.{setter}(type('Own', (logging.{stock},), {{}}))")
            guest.do("logging.getLogger('also theirs').setLevel(10)")
            refused = refusal(use)
            guest.do(f"logging.{setter}(logging.{stock})")
            self.assertIn(setter, refused)

    def test_the_programs_levels_and_handlers_serve_hosted_code(self):
        logger, stream = logging.getLogger("shared"), io.StringIO()
        logger.addHandler(logging.StreamHandler(stream))
        logger.setLevel(logging.INFO)
        guest.log("shared.part", logging.DEBUG), guest.log("shared.part", logging.INFO)
        logger.handlers[:] = [logging.NullHandler()]
        guest.log("shared.part", logging.ERROR)
        self.assertEqual(stream.getvalue(), "from the guest 20\n")

    def test_what_hosted_code_sets_up_serves_the_program(self):
        stream = io.StringIO()
        guest.do(
            "it = logging.getLogger('theirs'); it.setLevel(10)\n"
            "it.addHandler(logging.StreamHandler(stream))",
            stream=stream,
        )
        logger = logging.getLogger("theirs")
        logger.debug("mine")
        self.assertEqual(stream.getvalue(), "mine\n")
        self.assertIsInstance(logger.handlers[0], logging.StreamHandler)

    def test_assert_logs_and_disable_reach_hosted_code(self):
        with self.assertLogs("watched") as seen:
            guest.log("watched", logging.INFO)
            logging.disable(logging.ERROR)
            self.addCleanup(logging.disable, logging.NOTSET)
            guest.log("watched", logging.ERROR)
        self.assertEqual(seen.output, ["INFO:watched:from the guest 20"])


class Workers(unittest.TestCase):
    def loaded(self, function):
        class Calling(paddle.io.Dataset):
            def __len__(self):
                return 4

            def __getitem__(self, place):
                return function(place)

        return list(paddle.io.DataLoader(Calling(), batch_size=None, num_workers=2))

    def test_each_has_a_copy_of_the_hosts_objects(self):
        settings = guest.Settings()
        self.assertEqual(
            (self.loaded(lambda _: settings.counted), settings.reads), ([1, 1, 2, 2], 0)
        )

    def test_an_array_that_both_sides_hold_is_copied_and_still_shared(self):
        array = np.ones(2)
        holder = guest.Settings(array=array)

        def write(_):
            array[0] += 1
            guest.do("holder.array[1] += holder.array[0]", holder=holder)
            return array.tolist()

        self.assertEqual(self.loaded(write), [[2, 3], [2, 3], [3, 6], [3, 6]])
        self.assertEqual(array.tolist(), [1, 1])

    def test_hosted_code_draws_from_the_workers_sequence(self):
        def drawn(draw):
            np.random.seed(1)
            return self.loaded(lambda _: draw())

        self.assertEqual(drawn(guest.draw), drawn(random.random))

    def test_a_hosted_object_comes_back_and_a_folder_does_not(self):
        def move(place):
            os.chdir("/")
            return pathlib.Path.cwd() / str(place)

        before = os.getcwd()
        self.assertEqual((str(self.loaded(move)[3]), os.getcwd()), ("/3", before))

    def test_one_that_dies_is_an_error(self):
        def die(_):
            guest.run("__import__('os').kill(pid, 9)", pid=os.getpid())

        self.assertRaisesRegex(RuntimeError, "ended unexpectedly", self.loaded, die)
