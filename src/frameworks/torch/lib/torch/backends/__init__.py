"""The switches of other devices. They keep their values, and change nothing on a CPU."""

from torch.backends import cuda as cuda
from torch.backends import cudnn as cudnn
from torch.backends import mps as mps
