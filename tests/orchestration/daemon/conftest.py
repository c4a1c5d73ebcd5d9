import socket
import subprocess
from contextlib import contextmanager

import pytest


@pytest.fixture(scope="session")
def serving_ui(winnow_program):
    """Runs `winnow ui` until the block ends, and gives its address."""

    @contextmanager
    def serve(home):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        command = [winnow_program, "ui", "--home", home.root, "--port", str(port)]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            try:
                assert any("The UI is at" in line for line in server.stderr)
                yield f"http://127.0.0.1:{port}"
            finally:
                server.terminate()
        assert server.returncode == 0
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.1", port))

    return serve
