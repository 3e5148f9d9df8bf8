"""LAPACK's drivers, with row-major operands and results. These run only eagerly, inside a node.

None raises for what a matrix holds. Those that can fail give a last result that is not 0 if so.
"""

from __future__ import annotations

import math

import _complex
import _tensor
from _composites import Any, float32, int64, transposed
from _tensor import Tensor

from _linalg.matrices import anywhere, diagonal, identity, lower, real, upper

UPPER, UNIT = 1, 2  # flags for a triangle, and for one whose diagonal is taken to be ones

_COMPLEX_NAMES = {"syevd": "heevd", "orgqr": "ungqr"}


class _Buffer:
    """A stack in Fortran's order, for a driver to overwrite. It is two of that one's arguments."""

    def __init__(self, a: Tensor) -> None:
        self.is_complex = a.dtype.is_complex
        columns = transposed(a)
        self.data = _tensor.cast(_complex.pairs_of(columns) if self.is_complex else columns)
        self.step = max(a.shape[-2], 1)

    def matrices(self) -> Tensor:
        return transposed(_complex.from_pairs(self.data) if self.is_complex else self.data)


def _zeros(like: Tensor, *sizes: int, dtype: Any = None) -> Tensor:
    return _tensor.fill([like.shape[0], *sizes], dtype or like.dtype, 0)


def _room(count: int, dtype: Any) -> Tensor:
    return _tensor.fill([max(count, 1)], dtype, 0)


def _run(name: str, a: Tensor, *arguments: Any, has_info: bool = True) -> Tensor:
    """Runs a driver on each of `a`, and gives its `info`. The arguments "work" and "iwork"
    each stand for a workspace and its size, which the driver is first asked for."""
    is_complex, part = a.dtype.is_complex, real(a).dtype
    letter = ("cz" if is_complex else "sd")[part is not float32]
    symbol = f"{letter}{_COMPLEX_NAMES.get(name, name) if is_complex else name}_"
    info = _zeros(a, 1, dtype="int32")
    given: list[Any] = []
    workspaces = []
    for each in arguments:
        if isinstance(each, _Buffer):
            given += [each.data, each.step]
        elif isinstance(each, str) and each.endswith("work"):
            workspaces.append(len(given))
            given += [_room(2, part if each == "work" else "int32"), -1]
        else:
            given.append(each)
    given += [info] * has_info
    if 0 not in a.shape:
        if workspaces:
            _tensor.lapack(symbol, 1, *given)
        for place in workspaces:
            size = int(float(given[place][0]) * (1 + 2**-22))  # float32 may have rounded it down
            given[place : place + 2] = _room(size * (1 + is_complex), given[place].dtype), size
        _tensor.lapack(symbol, a.shape[0], *given)
    return info[:, 0]


def _finite(a: Tensor) -> tuple[Tensor, Tensor]:
    """An iteration might never end on the other matrices. Gives zeros for those, and a mask."""
    is_bad = anywhere(a * 0 != 0, [1, 2])
    return _tensor.where(is_bad[:, None, None], 0, a), is_bad


def potrf(a: Tensor) -> tuple[Tensor, Tensor]:
    """A pivot that is NaN is no failure. It spoils the rows from its own on."""
    n, factor = a.shape[-1], _Buffer(a)
    info = _tensor.cast(_run("potrf", a, "L", n, factor), int64)[:, None]
    rows, pivots = _tensor.iota(n, int64) + 1, real(diagonal(factor.matrices()))
    spoilt = _tensor.where(((info > 0) & (rows >= info))[..., None], math.nan, factor.matrices())
    return lower(spoilt), anywhere((rows == info) & (pivots <= 0), 1)


def getrf(a: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    _, m, n = a.shape
    factors, pivots = _Buffer(a), _zeros(a, min(m, n), dtype="int32")
    info = _run("getrf", a, m, n, factors, pivots)
    return factors.matrices(), pivots, info


def laswp(a: Tensor, pivots: Tensor) -> Tensor:
    """A graph may come here before it has checked the pivots, so they are kept in range."""
    rows, (_, m, n) = _Buffer(a), a.shape
    places = _tensor.cast(_tensor.where((pivots >= 1) & (pivots <= m), pivots, 1), "int32")
    _run("laswp", a, n, rows, 1, min(m, pivots.shape[-1]), places, 1, has_info=False)
    return rows.matrices()


def gesv(a: Tensor, b: Tensor) -> tuple[Tensor, Tensor]:
    (_, n, k), x = b.shape, _Buffer(b)
    info = _run("gesv", a, n, k, _Buffer(a), _room(n, "int32"), x)
    return _tensor.where((info != 0)[:, None, None], math.nan, x.matrices()), info


def trsm(a: Tensor, b: Tensor, flags: int) -> Tensor:
    (_, n, k), x = b.shape, _Buffer(b)
    letters = "L", "U" if flags & UPPER else "L", "N", "U" if flags & UNIT else "N"
    one = _tensor.from_data([1, 0], real(a).dtype)
    _run("trsm", a, *letters, n, k, one, _Buffer(a), x, has_info=False)
    return x.matrices()


def _vectors(buffer: _Buffer) -> Tensor:
    return buffer.matrices()[..., 0]


def geqrf(a: Tensor) -> tuple[Tensor, Tensor]:
    """R with the reflectors under it, and their weights."""
    _, m, n = a.shape
    packed, weights = _Buffer(a), _Buffer(_zeros(a, min(m, n), 1))
    _run("geqrf", a, m, n, packed, weights.data, "work")
    return packed.matrices(), _vectors(weights)


def orgqr(packed: Tensor, weights: Tensor, columns: int) -> Tensor:
    m, r = packed.shape[1], weights.shape[1]
    padded = _tensor.concat([packed[..., :r], _zeros(packed, m, columns - r)], -1)
    q = _Buffer(padded)
    _run("orgqr", padded, m, columns, r, q, _Buffer(weights[..., None]).data, "work")
    return q.matrices()


def gesdd(a: Tensor, columns: int, rows: int) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """With this many left and right vectors: none, as many as there are values, or all."""
    (count, m, n), (a, is_bad) = a.shape, _finite(a)
    r, s = min(m, n), _zeros(a, min(m, n), dtype=real(a).dtype)
    job = "N" if not columns else "A" if (columns, rows) == (m, n) else "S"
    u = _Buffer(_tensor.expand(identity(m, columns, a.dtype), [count, -1, -1]))
    vh = _Buffer(_tensor.expand(identity(rows, n, a.dtype), [count, -1, -1]))
    reals = 7 * r if job == "N" else r * (5 * r + 2 * max(m, n) + 7)
    rooms = [_room(reals, s.dtype)] if a.dtype.is_complex else []
    info = _run("gesdd", a, job, m, n, _Buffer(a), s, u, vh, "work", *rooms, _room(8 * r, "int32"))
    return u.matrices(), s, vh.matrices(), is_bad | (info != 0)


def syevd(a: Tensor, columns: int, flags: int) -> tuple[Tensor, Tensor, Tensor]:
    """With all the vectors or none. Up to 2 by 2 nothing iterates, so NaN is no failure."""
    a, is_bad = _finite(upper(a) if flags & UPPER else lower(a))
    n, v, w = a.shape[-1], _Buffer(a), _zeros(a, a.shape[-1], dtype=real(a).dtype)
    rooms = ["work"] * (1 + a.dtype.is_complex) + ["iwork"]
    info = _run("syevd", a, "V" if columns else "N", "U" if flags & UPPER else "L", n, v, w, *rooms)
    failed = (is_bad | (info != 0))[:, None]
    vectors = _tensor.where(failed[..., None], math.nan, v.matrices()[..., :columns])
    return _tensor.where(failed, math.nan, w), vectors, failed[:, 0] & (n > 2)


def geev(a: Tensor, columns: int) -> tuple[Tensor, Tensor, Tensor]:
    """With all the vectors or none. Both results are complex."""
    a, is_bad = _finite(a)
    n, v = a.shape[-1], _Buffer(_zeros(a, a.shape[-1], columns))
    first, second = _Buffer(_zeros(a, n, 1)), _Buffer(_zeros(a, n, 1))
    start, rest = ("N", "V" if columns else "N", n, _Buffer(a)), (v.data, 1, v, "work")
    if a.dtype.is_complex:
        info = _run("geev", a, *start, first.data, *rest, _room(2 * n, real(a).dtype))
        return _vectors(first), v.matrices(), is_bad | (info != 0)
    info = _run("geev", a, *start, first.data, second.data, *rest)
    # A conjugate pair of vectors comes as its real part and then its imaginary part.
    side, own = _vectors(second)[:, None, :columns], v.matrices()
    before = _tensor.concat([own[..., :1], own[..., :-1]], -1)
    after = _tensor.concat([own[..., 1:], own[..., :1]], -1)
    imag = _tensor.where(side > 0, after, _tensor.where(side < 0, -own, 0))
    vectors = _complex.joined(_tensor.where(side < 0, before, own), imag)
    return _complex.joined(_vectors(first), _vectors(second)), vectors, is_bad | (info != 0)
