import os
import unittest
from os import path


class Names(unittest.TestCase):
    def test_join_restarts_at_an_absolute_part(self):
        self.assertEqual([path.join("a/", "b", ""), path.join("a", "/b", "c")], ["a/b/", "/b/c"])

    def test_split_keeps_the_root(self):
        parts = [path.split(p) for p in ("/a", "a//b", "a/", "a")]
        self.assertEqual(parts, [("/", "a"), ("a", "b"), ("a", ""), ("", "a")])

    def test_leading_dots_start_no_extension(self):
        self.assertEqual([path.splitext(p)[1] for p in ("a.b.c", "..a", "a.b/c")], [".c", "", ""])

    def test_normpath_folds_dots(self):
        paths = ("a/./b/../c/", "../a/../..", "/../a", "", "//a", "///a")
        self.assertEqual([path.normpath(p) for p in paths], "a/c ../.. /a . //a /a".split())

    def test_paths_relate(self):
        self.assertEqual(path.relpath("/a/b/c", "/a/d"), "../b/c")
        self.assertEqual(path.commonpath(["/a/bc", "/a/bd"]), "/a")
        self.assertEqual(path.commonprefix(["/a/bc", "/a/bd"]), "/a/b")

    def test_objects_may_stand_for_paths(self):
        class Place:
            def __fspath__(self):
                return "a/b"

        self.assertIsInstance(Place(), os.PathLike)
        self.assertEqual(path.basename(Place()), "b")
        self.assertRaises(TypeError, os.fspath, 1)


class Environment(unittest.TestCase):
    def test_variables_are_strings(self):
        os.environ["SOTTO_TEST_VARIABLE"] = "1"
        self.assertEqual(os.getenv("SOTTO_TEST_VARIABLE"), "1")
        self.assertEqual(os.environ.pop("SOTTO_TEST_VARIABLE"), "1")
        self.assertNotIn("SOTTO_TEST_VARIABLE", os.environ)
        self.assertRaises(TypeError, os.environ.update, SOTTO_TEST_VARIABLE=1)


class FileSystem(unittest.TestCase):
    def setUp(self):
        self.root = path.join(os.getenv("TMPDIR", "/tmp"), f"sotto-{os.urandom(8).hex()}")
        self.inner = path.join(self.root, "é")
        os.makedirs(self.inner)
        self.addCleanup(os.rmdir, self.root)
        self.addCleanup(os.rmdir, self.inner)

    def test_files_are_made_moved_and_removed(self):
        old, new = path.join(self.root, "old"), path.join(self.inner, "new")
        with open(old, "w") as file:
            file.write("abc")
        os.replace(old, new)
        self.assertEqual(
            list(os.walk(self.root)), [(self.root, ["é"], []), (self.inner, [], ["new"])]
        )
        self.assertEqual([path.isfile(new), path.isdir(new), path.getsize(new)], [True, False, 3])
        os.remove(new)
        self.assertFalse(path.exists(new))

    def test_scandir_tells_files_from_folders_and_links(self):
        link = path.join(self.root, "link")
        os.symlink("é", link)
        self.addCleanup(os.remove, link)
        with os.scandir(self.root) as entries:
            rows = sorted(
                (
                    it.name,
                    os.fspath(it),
                    it.is_dir(),
                    it.is_dir(follow_symlinks=False),
                    it.is_file(),
                )
                for it in entries
            )
        self.assertEqual(
            rows, [("link", link, True, False, False), ("é", self.inner, True, True, False)]
        )

    def test_realpath_follows_links_as_far_as_they_exist(self):
        link = path.join(self.root, "link")
        os.symlink("é", link)
        self.addCleanup(os.remove, link)
        self.assertEqual(path.realpath(link + "/absent"), path.realpath(self.inner) + "/absent")

    def test_failures_have_their_own_types(self):
        self.assertRaises(FileExistsError, os.makedirs, self.inner)
        os.makedirs(self.inner, exist_ok=True)
        self.assertRaises(FileNotFoundError, os.listdir, self.root + "/absent")
        self.assertRaises(IsADirectoryError, open, self.root)
        self.assertRaises(ValueError, os.stat, "a\0b")


class Times(unittest.TestCase):
    def test_stat_gives_whole_seconds_by_index_and_floats_by_name(self):
        status = os.stat(__file__)
        self.assertEqual([type(time) for time in status[7:]], [int] * 3)
        self.assertEqual((type(status.st_mtime), int(status.st_mtime)), (float, status[8]))
