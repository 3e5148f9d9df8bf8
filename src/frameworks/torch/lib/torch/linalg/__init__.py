"""Linear algebra. The work is in `_linalg`; here are PyTorch's checks, dtypes and results."""

import _publishing

__getattr__ = _publishing.on_demand(
    __name__,
    checks="LinAlgError",
    factors="""cholesky cholesky_ex eig eigh eigvals eigvalsh householder_product lu lu_factor
        lu_factor_ex qr svd svdvals""",
    products="cross diagonal matmul matrix_norm multi_dot norm vander vecdot vector_norm",
    systems="""cond det inv inv_ex lstsq lu_solve matrix_exp matrix_power matrix_rank pinv slogdet
        solve solve_ex solve_triangular""",
)
