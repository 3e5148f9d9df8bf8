import io
import logging
import os
import time
import unittest


class Logging(unittest.TestCase):
    def capture(self, name, *layout, **options):
        out = io.StringIO()
        handler = logging.StreamHandler(out)
        handler.setFormatter(logging.Formatter(*layout, **options))
        logging.getLogger(name).addHandler(handler)
        return logging.getLogger(name), out

    def test_a_child_inherits_from_a_parent_made_later(self):
        child = logging.getLogger("family.of.child")
        parent, out = self.capture("family", "%(levelname)s %(name)s %(message)s")
        child.info("hidden")
        parent.setLevel("INFO")
        child.info("step %d", 3)
        self.assertEqual(out.getvalue(), "INFO family.of.child step 3\n")

    def test_a_subclass_may_take_over_each_stage(self):
        class Staged(logging.Logger):
            def findCaller(self, *options):
                return "here.py", 7, "f", None

            def makeRecord(self, *fields):
                record = super().makeRecord(*fields)
                record.created, record.msecs = 0, 5
                return record

            def callHandlers(self, record):
                lines.append(layout.format(record))

        lines, layout = [], logging.Formatter("%(asctime)s %(filename)s:%(lineno)d")
        layout.converter, layout.default_msec_format = time.gmtime, "%s.%03d"
        Staged("staged").error("text")
        self.assertEqual(lines, ["1970-01-01 00:00:00.005 here.py:7"])
        self.assertIs(Staged.root, logging.getLogger())

    def test_a_handler_has_a_name_and_an_absolute_path(self):
        handler = logging.FileHandler("log.txt", delay=True)
        handler.acquire(), handler.set_name("file"), handler.release()
        self.assertEqual((handler.get_name(), handler.name, handler._name), ("file",) * 3)
        self.assertEqual(handler.baseFilename, os.path.abspath("log.txt"))

    def test_a_record_names_the_calling_file(self):
        logger, out = self.capture("site", "{filename} {user}: {message}", style="{")
        logging.LoggerAdapter(logger, {"user": "me"}).error("%(a)s", {"a": 1})
        self.assertEqual(out.getvalue(), "test_logging.py me: 1\n")

    def test_filters_and_disabling_drop_records(self):
        logger, out = self.capture("filtered")
        logger.addFilter(lambda record: record.msg != "b")
        logger.error("a"), logger.error("b")
        logging.disable(logging.ERROR)
        self.addCleanup(logging.disable, logging.NOTSET)
        logger.error("c"), logger.critical("d")
        self.assertEqual(out.getvalue(), "a\nd\n")

    def test_an_exception_follows_the_timed_message(self):
        logger, out = self.capture("failing", "%(asctime)s %(message)s")
        try:
            raise KeyError("k")
        except KeyError:
            logger.exception("lost")
        self.assertRegex(out.getvalue(), r"(?s)^[-\d]{10} [:\d]{8},\d{3} lost\nTraceback.*'k'\n$")

    def test_a_test_can_watch_a_logger(self):
        with self.assertLogs("watched") as watcher:
            logging.getLogger("watched.part").info("hello")
        self.assertEqual(watcher.output, ["INFO:watched.part:hello"])
        with self.assertRaises(AssertionError), self.assertLogs("watched"):
            logging.getLogger("watched").debug("too quiet")


if __name__ == "__main__":
    unittest.main()
