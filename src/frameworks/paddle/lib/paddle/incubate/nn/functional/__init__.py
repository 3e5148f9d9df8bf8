"""Fused functions. Here they are composites, which the compiler fuses."""

from paddle.nn.functional.activation import swiglu as swiglu
