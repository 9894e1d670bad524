"""The real nginx, running deploy/nginx.conf with only its name, ports and certificate changed."""

import shutil
import socket
import ssl
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

CHECKOUT = Path(__file__).parent.parent
MAIN = """
daemon off; master_process off; pid nginx.pid; error_log error.log;
worker_rlimit_nofile 16384; events { worker_connections 8192; }
http {
    access_log access.log;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    add_header X-Upstream $upstream_addr always;
    include site.conf;
}
"""


def find_nginx() -> str | None:
    return shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")


def free_port() -> int:
    """Left in TIME_WAIT: a server may bind it, but for a minute the kernel gives it to nobody."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        with socket.create_connection(listener.getsockname()):
            listener.accept()[0].close()
        return int(listener.getsockname()[1])


def make_certificate(folder: Path) -> None:
    """For localhost, as fullchain.pem and privkey.pem."""
    request = "openssl req -x509 -nodes -newkey rsa:2048 -keyout privkey.pem -out fullchain.pem"
    name = "-subj /CN=localhost -addext subjectAltName=DNS:localhost,IP:127.0.0.1"
    subprocess.run([*request.split(), *name.split()], cwd=folder, check=True, capture_output=True)


@contextmanager
def nginx(
    folder: Path,
    port: int,
    upstreams: Sequence[int],
    checkout: Path = CHECKOUT,
    plain_port: int | None = None,
) -> Iterator[ssl.SSLContext]:
    """Serves https://localhost:<port>, and yields a TLS context that trusts it."""
    make_certificate(folder)
    site = (checkout / "deploy/nginx.conf").read_text()
    for old, new in {
        "/etc/letsencrypt/live/dice.example.com": str(folder),
        "dice.example.com": "localhost",
        "server 127.0.0.1:8000;": " ".join(f"server 127.0.0.1:{each};" for each in upstreams),
        "listen 80": f"listen 127.0.0.1:{plain_port or free_port()}",
        "listen 443": f"listen 127.0.0.1:{port}",
        "listen [::]": "# listen [::]",
    }.items():
        assert old in site
        site = site.replace(old, new)
    (folder / "site.conf").write_text(site)
    (folder / "nginx.conf").write_text(MAIN)

    command = [find_nginx() or "nginx", "-p", str(folder), "-c", "nginx.conf", "-e", "stderr"]
    with (folder / "stderr.log").open("w") as log, subprocess.Popen(command, stderr=log) as process:
        try:
            while not _listens(port):
                assert process.poll() is None, (folder / "stderr.log").read_text()
                time.sleep(0.02)
            yield ssl.create_default_context(cafile=folder / "fullchain.pem")
        finally:
            process.terminate()


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
