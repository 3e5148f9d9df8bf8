"""The translation cache."""

from __future__ import annotations

import _capture


class OpcodeExecutorCache:
    """A view of the one cache that the process has."""

    @property
    def translate_count(self) -> int:
        """Entries built since the cache was last cleared, resumes included."""
        return int(_capture.counts()["cached_translations"])

    def clear(self) -> None:
        _capture.clear_cache()
