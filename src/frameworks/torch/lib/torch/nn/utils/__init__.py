"""Functions of modules and of their parameters."""

from _publishing import on_demand

__getattr__ = on_demand(
    __name__,
    clip_grad="""clip_grad_norm clip_grad_norm_ clip_grad_value_ clip_grads_with_norm_
    get_total_norm""",
)
