"""Mixed precision."""

import _publishing

_publishing.at_once(
    __name__,
    autocast_mode="autocast custom_bwd custom_fwd is_autocast_available",
    grad_scaler="GradScaler",
)
