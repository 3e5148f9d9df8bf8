"""Runs paddle_worker.py as the first of two ranks, which meet on gloo at a port of the loopback."""

import os
import socket
import subprocess
import sys


def start_second_rank() -> None:
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    os.environ.update(
        GLOO_SOCKET_IFNAME="lo",
        PADDLE_DISTRI_BACKEND="gloo",
        PADDLE_TRAINERS_NUM="2",
        PADDLE_MASTER=address,
        PADDLE_CURRENT_ENDPOINT=address,
        PADDLE_TRAINER_ID="0",
    )
    command = [sys.executable, __file__, sys.argv[1], os.devnull]
    subprocess.Popen(command, env=os.environ | {"PADDLE_TRAINER_ID": "1"})


def main() -> None:
    if "PADDLE_TRAINER_ID" not in os.environ:
        start_second_rank()
    import paddle  # which reads the variables
    import paddle_worker

    paddle.distributed.init_parallel_env()
    paddle_worker.main()


if __name__ == "__main__":
    main()
