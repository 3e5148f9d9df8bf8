"""The release that Sotto follows, as a build for the CPU."""

__version__ = "2.16.0"
debug = False
cuda = hip = rocm = xpu = None
