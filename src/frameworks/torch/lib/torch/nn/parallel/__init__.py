"""Wrappers that spread a module over devices or ranks."""

from _publishing import at_once

at_once(__name__, data_parallel="DataParallel", distributed="DistributedDataParallel")
