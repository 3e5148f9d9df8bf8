"""What modules compute."""

from _publishing import at_once

at_once(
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
)
