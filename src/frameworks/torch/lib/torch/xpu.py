"""There is no such device."""

from torch.cuda import device_count as device_count
from torch.cuda import is_available as is_available
from torch.cuda import is_current_stream_capturing as is_current_stream_capturing
