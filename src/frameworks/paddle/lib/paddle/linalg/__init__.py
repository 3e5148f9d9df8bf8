"""Linear algebra. The work is in `_linalg`; here are Paddle's checks, dtypes and results."""
# ruff: noqa: F401

from _publishing import at_once

from paddle.linalg.norms import cdist, cross, dist, matrix_norm, norm, vector_norm
from paddle.tensor.arrangement import diagonal, matrix_transpose
from paddle.tensor.contraction import vecdot
from paddle.tensor.linalg import matmul

at_once(
    __name__,
    factors="""cholesky eig eigh eigvals eigvalsh householder_product lu lu_unpack ormqr pca_lowrank
        qr svd svd_lowrank svdvals""",
    functions="cond corrcoef cov det matrix_exp matrix_power matrix_rank multi_dot slogdet",
    systems="""cholesky_inverse cholesky_solve inv inverse lstsq lu_solve pinv solve
        triangular_solve""",
)
