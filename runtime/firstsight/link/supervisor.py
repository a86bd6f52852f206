"""Starts the embedded broker, and starts it again if it dies or hangs."""

import logging
import os
import secrets
import socket
import ssl
import subprocess
import sys
import threading
from contextlib import suppress

from firstsight.errors import FirstsightError
from firstsight.link import certificate
from firstsight.link.pairings import Credentials
from firstsight.system.processes import module_command, next_line, out_of_reach_of_ctrl_c

log = logging.getLogger(__name__)

COMPANION = "$companion"  # no wearable can be given this name
START_S = 60.0
HUNG_S = 15.0

if sys.platform == "win32":

    def _shared(listener: socket.socket, pid: int) -> str:
        return listener.share(pid).hex()

    def inherited(shared: str) -> socket.socket:
        return socket.fromshare(bytes.fromhex(shared))

else:

    def _shared(listener: socket.socket, pid: int) -> str:
        return str(listener.fileno())

    def inherited(shared: str) -> socket.socket:
        return socket.socket(fileno=int(shared))


class EmbeddedBroker:
    """The listening socket stays here, so the port survives a restart and clients that come meanwhile just wait."""

    def __init__(self, host: str, port: int) -> None:
        ca_file = certificate.certificate_file()
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(ca_file, certificate.key_file())
        except OSError as error:
            raise FirstsightError(
                f"{ca_file} or {certificate.key_file()} is damaged or missing. "
                "Restore both, or delete both and pair again."
            ) from error
        try:
            self._listener = socket.create_server(
                (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
            )
        except OSError as error:
            raise FirstsightError(
                f"Cannot listen on {host}, port {port}: {error.strerror}. Choose another with --host or --port."
            ) from error
        self.host, self.port = self._listener.getsockname()[:2]
        self.credentials = Credentials(COMPANION, secrets.token_hex(16), ca_file, certificate.SERVER_NAME)
        self._home = str(ca_file.parent)
        self._closing = threading.Event()
        self._process = self._spawn()
        self._thread = threading.Thread(target=self._supervise, name="broker", daemon=True)
        self._thread.start()

    @property
    def local_host(self) -> str:
        """Where a client on this machine finds it."""
        return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)

    @property
    def pid(self) -> int:
        return self._process.pid

    def close(self) -> None:
        self._closing.set()
        self._process.kill()
        self._thread.join()
        self._listener.close()

    def _spawn(self) -> subprocess.Popen[bytes]:
        with out_of_reach_of_ctrl_c() as flags:  # which would look like a crash
            return subprocess.Popen(
                module_command("firstsight.link.broker"),
                stdin=subprocess.PIPE,  # carries the password, and closes when this process ends, however it ends
                stdout=subprocess.PIPE,
                bufsize=0,
                pass_fds=[] if sys.platform == "win32" else [self._listener.fileno()],
                env={**os.environ, "FIRSTSIGHT_HOME": self._home},
                creationflags=flags,
                start_new_session=True,
            )

    def _hand_over(self, process: subprocess.Popen[bytes]) -> None:
        """The child gives its own id first, since on Windows a virtual environment's Python is only a launcher."""
        assert process.stdin
        with suppress(OSError, ValueError):  # it has ended already
            pid = int(next_line(process, START_S))
            process.stdin.write(f"{self.credentials.password} {_shared(self._listener, pid)}\n".encode())

    def _supervise(self) -> None:
        while True:
            with self._process as process:
                self._hand_over(process)
                while not self._closing.is_set() and next_line(process, HUNG_S):
                    pass
                process.kill()
            if self._closing.wait(0.2):
                return
            log.warning("The broker stopped. Starting it again.")
            self._process = self._spawn()
            if self._closing.is_set():  # `close` killed the one before
                self._process.kill()
