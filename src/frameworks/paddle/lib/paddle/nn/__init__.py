"""Layers."""
# ruff: noqa: F401

from _publishing import at_once, on_demand

from paddle.framework import Parameter
from paddle.nn import functional, initializer
from paddle.nn.layer import Layer

at_once(
    __name__,
    activation="""CELU ELU GELU GLU SELU Hardshrink Hardsigmoid Hardswish Hardtanh LeakyReLU
    LogSigmoid LogSoftmax Mish PReLU ReLU ReLU6 Sigmoid Silu Softmax Softplus Softshrink Softsign
    Swish Tanh Tanhshrink ThresholdedReLU""",
    clip="ClipGradByGlobalNorm ClipGradByNorm ClipGradByValue",
    common="Bilinear Dropout Dropout2D Dropout3D Embedding Flatten Identity Linear",
    container="LayerDict LayerList ParameterDict ParameterList Sequential",
    conv="Conv1D Conv1DTranspose Conv2D Conv2DTranspose Conv3D Conv3DTranspose Fold Unfold",
    loss="""BCELoss BCEWithLogitsLoss CosineSimilarity CrossEntropyLoss KLDivLoss L1Loss
    MarginRankingLoss MSELoss NLLLoss SmoothL1Loss SoftMarginLoss""",
    norm="""BatchNorm BatchNorm1D BatchNorm2D BatchNorm3D GroupNorm InstanceNorm1D InstanceNorm2D
    InstanceNorm3D LayerNorm LocalResponseNorm SyncBatchNorm""",
    pooling="""AdaptiveAvgPool1D AdaptiveAvgPool2D AdaptiveAvgPool3D AdaptiveMaxPool1D
    AdaptiveMaxPool2D AdaptiveMaxPool3D AvgPool1D AvgPool2D AvgPool3D MaxPool1D MaxPool2D
    MaxPool3D""",
    rnn="GRU LSTM RNN BiRNN GRUCell LSTMCell RNNCellBase SimpleRNN SimpleRNNCell",
    transformer="""MultiHeadAttention Transformer TransformerDecoder TransformerDecoderLayer
    TransformerEncoder TransformerEncoderLayer""",
    vision="""ChannelShuffle Pad1D Pad2D Pad3D PixelShuffle PixelUnshuffle Upsample
    UpsamplingBilinear2D UpsamplingNearest2D""",
)
__getattr__ = on_demand(
    __name__,
    "init utils",
    decode="BeamSearchDecoder dynamic_decode",
    occasional="""AlphaDropout CTCLoss FeatureAlphaDropout FractionalMaxPool2D FractionalMaxPool3D
    LPPool1D LPPool2D MaxUnPool1D MaxUnPool2D MaxUnPool3D Maxout PairwiseDistance RReLU Softmax2D
    SpectralNorm Unflatten""",
    padding="""CircularPad1D CircularPad2D CircularPad3D ConstantPad1D ConstantPad2D ConstantPad3D
    ReflectionPad1D ReflectionPad2D ReflectionPad3D ReplicationPad1D ReplicationPad2D
    ReplicationPad3D ZeroPad1D ZeroPad2D ZeroPad3D""",
    rare_losses="""AdaptiveLogSoftmaxWithLoss CosineEmbeddingLoss GaussianNLLLoss HSigmoidLoss
    HingeEmbeddingLoss MultiLabelMarginLoss MultiLabelSoftMarginLoss MultiMarginLoss PoissonNLLLoss
    RNNTLoss TripletMarginLoss TripletMarginWithDistanceLoss""",
)
