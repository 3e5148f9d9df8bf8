"""What modules compute."""

import _publishing
import _torch

_publishing.at_once(
    __name__,
    activation="""celu celu_ elu elu_ gelu glu gumbel_softmax hardshrink hardsigmoid hardswish
    hardtanh hardtanh_ leaky_relu leaky_relu_ log_softmax logsigmoid mish prelu relu relu6 relu_
    rrelu rrelu_ selu selu_ sigmoid silu softmax softmin softplus softshrink softsign tanh
    tanhshrink threshold threshold_""",
    common="""alpha_dropout bilinear dropout dropout1d dropout2d dropout3d embedding
    feature_alpha_dropout linear one_hot""",
    conv="conv1d conv2d conv3d conv_transpose1d conv_transpose2d conv_transpose3d fold pad unfold",
    norm="""batch_norm cosine_similarity group_norm instance_norm layer_norm local_response_norm
    normalize pairwise_distance pdist rms_norm""",
    pooling="""adaptive_avg_pool1d adaptive_avg_pool2d adaptive_avg_pool3d adaptive_max_pool1d
    adaptive_max_pool2d adaptive_max_pool3d avg_pool1d avg_pool2d avg_pool3d lp_pool1d lp_pool2d
    lp_pool3d max_pool1d max_pool2d max_pool3d max_unpool1d max_unpool2d max_unpool3d""",
    vision="""affine_grid channel_shuffle grid_sample interpolate pixel_shuffle pixel_unshuffle
    upsample upsample_bilinear upsample_nearest""",
    attention="multi_head_attention_forward scaled_dot_product_attention",
    loss="""binary_cross_entropy binary_cross_entropy_with_logits cross_entropy huber_loss
    kl_div l1_loss mse_loss nll_loss smooth_l1_loss""",
)
for _function in list(globals().values()):
    _torch.check_calls(_function)
__getattr__ = _publishing.on_demand(
    __name__,
    bags="embedding_bag",
    rare_losses="""cosine_embedding_loss ctc_loss gaussian_nll_loss hinge_embedding_loss
    margin_ranking_loss multi_margin_loss multilabel_margin_loss multilabel_soft_margin_loss
    poisson_nll_loss soft_margin_loss triplet_margin_loss triplet_margin_with_distance_loss""",
)
