"""The real nginx, running deploy/nginx.conf with only its name, ports and certificate changed."""

import shutil
import socket
import ssl
import subprocess
from contextlib import contextmanager

from tests.server import CHECKOUT, free_port, wait_until
from tests.services import unavailable

MAIN = """
daemon off; master_process off; pid nginx.pid; events {}
http {
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    include site.conf;
}
"""


def program(name):
    found = shutil.which(name) or shutil.which(name, path="/usr/sbin")
    return found or unavailable(f"Install {name} to test the site behind a proxy.")


@contextmanager
def nginx(folder, port, upstream):
    """Serves https://localhost:<port>, and yields a TLS context that trusts it."""
    request = "req -x509 -nodes -newkey rsa:2048 -keyout privkey.pem -out fullchain.pem"
    name = "-subj /CN=localhost -addext subjectAltName=DNS:localhost"
    command = [program("openssl"), *request.split(), *name.split()]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)

    site = (CHECKOUT / "deploy/nginx.conf").read_text()
    for old, new in {
        "/etc/letsencrypt/live/dice.example.com": str(folder),
        "dice.example.com": "localhost",
        "127.0.0.1:8000": f"127.0.0.1:{upstream}",
        "listen 80": f"listen 127.0.0.1:{free_port()}",
        "listen 443": f"listen 127.0.0.1:{port}",
        "listen [::]": "# listen [::]",
    }.items():
        assert old in site
        site = site.replace(old, new)
    (folder / "site.conf").write_text(site)
    (folder / "nginx.conf").write_text(MAIN)

    def listens():
        assert process.poll() is None, "nginx exited."
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    command = [program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    with subprocess.Popen(command) as process:
        try:
            wait_until(listens)
            yield ssl.create_default_context(cafile=folder / "fullchain.pem")
        finally:
            process.terminate()
