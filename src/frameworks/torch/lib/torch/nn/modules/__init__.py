"""Modules. The rarer families are loaded when one of their names is first used."""

import _publishing

_COMMON = dict(
    module="Module",
    activation="""CELU ELU GELU GLU Hardshrink Hardsigmoid Hardswish Hardtanh LeakyReLU LogSigmoid
    LogSoftmax Mish PReLU RReLU ReLU ReLU6 SELU SiLU Sigmoid Softmax Softmax2d Softmin Softplus
    Softshrink Softsign Tanh Tanhshrink Threshold""",
    batchnorm="BatchNorm1d BatchNorm2d BatchNorm3d InstanceNorm1d InstanceNorm2d InstanceNorm3d",
    container="ModuleDict ModuleList ParameterDict ParameterList Sequential",
    conv="Conv1d Conv2d Conv3d ConvTranspose1d ConvTranspose2d ConvTranspose3d",
    linear="""AlphaDropout Bilinear Dropout Dropout1d Dropout2d Dropout3d Embedding
    FeatureAlphaDropout Flatten Identity Linear Unflatten""",
    loss="""BCELoss BCEWithLogitsLoss CTCLoss CosineEmbeddingLoss CrossEntropyLoss
    GaussianNLLLoss HingeEmbeddingLoss HuberLoss KLDivLoss L1Loss MSELoss MarginRankingLoss
    MultiLabelMarginLoss MultiLabelSoftMarginLoss MultiMarginLoss NLLLoss NLLLoss2d
    PoissonNLLLoss SmoothL1Loss SoftMarginLoss TripletMarginLoss TripletMarginWithDistanceLoss""",
    normalization="CosineSimilarity GroupNorm LayerNorm LocalResponseNorm PairwiseDistance RMSNorm",
    pooling="""AdaptiveAvgPool1d AdaptiveAvgPool2d AdaptiveAvgPool3d AdaptiveMaxPool1d
    AdaptiveMaxPool2d AdaptiveMaxPool3d AvgPool1d AvgPool2d AvgPool3d LPPool1d LPPool2d LPPool3d
    MaxPool1d MaxPool2d MaxPool3d MaxUnpool1d MaxUnpool2d MaxUnpool3d""",
    vision="""ChannelShuffle CircularPad1d CircularPad2d CircularPad3d ConstantPad1d
    ConstantPad2d ConstantPad3d Fold PixelShuffle PixelUnshuffle ReflectionPad1d ReflectionPad2d
    ReflectionPad3d ReplicationPad1d ReplicationPad2d ReplicationPad3d Unfold Upsample
    UpsamplingBilinear2d UpsamplingNearest2d ZeroPad1d ZeroPad2d ZeroPad3d""",
)
_RARER = dict(
    bags="EmbeddingBag",
    lazy="""LazyBatchNorm1d LazyBatchNorm2d LazyBatchNorm3d LazyConv1d LazyConv2d LazyConv3d
    LazyConvTranspose1d LazyConvTranspose2d LazyConvTranspose3d LazyLinear""",
    rnn="GRU GRUCell LSTM LSTMCell RNN RNNBase RNNCell RNNCellBase",
    synchronised="SyncBatchNorm",
    transformer="""MultiheadAttention Transformer TransformerDecoder TransformerDecoderLayer
    TransformerEncoder TransformerEncoderLayer""",
)

_publishing.at_once(__name__, **_COMMON)
__getattr__ = _publishing.on_demand(__name__, " ".join(_RARER), **_RARER)
__all__ = " ".join([*_COMMON.values(), *_RARER.values()]).split()
