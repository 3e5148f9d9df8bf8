"""Modules. The rarer families are loaded when one of their names is first used."""

from _publishing import at_once, on_demand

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
    normalization="CosineSimilarity GroupNorm LayerNorm LocalResponseNorm PairwiseDistance RMSNorm",
)
_RARER = dict(synchronised="SyncBatchNorm")

at_once(__name__, **_COMMON)
__getattr__ = on_demand(__name__, " ".join(_RARER), **_RARER)
__all__ = " ".join([*_COMMON.values(), *_RARER.values()]).split()
