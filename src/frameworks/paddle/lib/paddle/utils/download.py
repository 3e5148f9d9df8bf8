"""Sotto never uses the network. Model files import these names even when they fetch nothing."""

from __future__ import annotations

import _sotto


def get_weights_path_from_url(url: str, md5sum: str | None = None) -> str:
    raise _sotto.unsupported("paddle.utils.download.get_weights_path_from_url (downloads)")


def get_path_from_url(url: str, *args: object, **kwargs: object) -> str:
    raise _sotto.unsupported("paddle.utils.download.get_path_from_url (downloads)")
