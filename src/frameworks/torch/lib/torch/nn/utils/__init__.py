"""Functions of modules and of their parameters."""

import _publishing

__getattr__ = _publishing.on_demand(
    __name__,
    "parametrizations parametrize rnn",
    clip_grad="""clip_grad_norm clip_grad_norm_ clip_grad_value_ clip_grads_with_norm_
    get_total_norm""",
    norms="remove_spectral_norm remove_weight_norm spectral_norm weight_norm",
    weights="""fuse_conv_bn_eval fuse_linear_bn_eval parameters_to_vector skip_init
    vector_to_parameters""",
)
