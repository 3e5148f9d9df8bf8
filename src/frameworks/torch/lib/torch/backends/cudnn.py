"""There is no GPU, so cuDNN never runs."""

from torch.cuda import is_available as is_available

enabled, benchmark, deterministic, allow_tf32 = True, False, False, True
