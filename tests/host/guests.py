"""Makes `guest` importable, as a folder of installed packages on PYTHONPATH would."""

import os
import sys

sys.path.append(os.path.join(os.path.dirname(os.path.abspath(__file__)), "site"))
guest = __import__("guest")
