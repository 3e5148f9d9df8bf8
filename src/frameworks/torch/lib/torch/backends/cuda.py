"""There is no GPU, so cuBLAS never runs."""

from torch.cuda import is_available


class cuBLASModule:
    allow_tf32, fp32_precision = False, "none"
    allow_bf16_reduced_precision_reduction = allow_fp16_reduced_precision_reduction = True


matmul, is_built = cuBLASModule(), is_available
