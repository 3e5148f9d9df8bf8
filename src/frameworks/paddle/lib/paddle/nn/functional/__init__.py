"""What layers compute, as plain functions."""
# ruff: noqa: F401

from _publishing import at_once, on_demand

from paddle.tensor.math import sigmoid, tanh

at_once(
    __name__,
    activation="""celu elu gelu glu hardshrink hardsigmoid hardswish hardtanh leaky_relu log_sigmoid
    log_softmax mish prelu relu relu6 selu silu softmax softplus softshrink softsign swiglu swish
    tanhshrink thresholded_relu""",
    attention="scaled_dot_product_attention",
    common="bilinear diag_embed dropout dropout2d dropout3d embedding linear one_hot sequence_mask",
    conv="conv1d conv1d_transpose conv2d conv2d_transpose conv3d conv3d_transpose fold unfold",
    loss="""binary_cross_entropy binary_cross_entropy_with_logits cross_entropy kl_div l1_loss
    label_smooth log_loss margin_ranking_loss mse_loss nll_loss pairwise_distance sigmoid_focal_loss
    smooth_l1_loss soft_margin_loss softmax_with_cross_entropy square_error_cost""",
    norm="""batch_norm cosine_similarity group_norm instance_norm layer_norm local_response_norm
    normalize rms_norm""",
    padding="pad zeropad2d",
    pooling="""adaptive_avg_pool1d adaptive_avg_pool2d adaptive_avg_pool3d adaptive_max_pool1d
    adaptive_max_pool2d adaptive_max_pool3d avg_pool1d avg_pool2d avg_pool3d max_pool1d max_pool2d
    max_pool3d""",
    vision="""affine_grid channel_shuffle grid_sample interpolate pixel_shuffle pixel_unshuffle
    temporal_shift upsample""",
)
__getattr__ = on_demand(
    __name__,
    "flash_attention",
    ctc="ctc_loss",
    flash_attention="flash_attn_qkvpacked",
    inplace="elu_ embedding_renorm_ hardtanh_ leaky_relu_ relu_ softmax_ thresholded_relu_",
    likelihoods="dice_loss gaussian_nll_loss multi_label_soft_margin_loss poisson_nll_loss",
    many_classes="""adaptive_log_softmax_with_loss class_center_sample hsigmoid_loss
    margin_cross_entropy""",
    margins="""cosine_embedding_loss hinge_embedding_loss multi_label_margin_loss multi_margin_loss
    npair_loss triplet_margin_loss triplet_margin_with_distance_loss""",
    noise="alpha_dropout dropout1d feature_alpha_dropout gumbel_softmax rrelu",
    rare_pooling="fractional_max_pool2d fractional_max_pool3d lp_pool1d lp_pool2d maxout",
    sequences="gather_tree rnnt_loss",
    unpooling="max_unpool1d max_unpool2d max_unpool3d",
)
