"""Wrappers that spread a module over devices or ranks."""

import _publishing

_publishing.at_once(__name__, data_parallel="DataParallel", distributed="DistributedDataParallel")
