from pathlib import Path
from urllib.parse import quote

import redis

from launcher import programs
from launcher.daemon import TIMEOUT, Daemon


class Redis(Daemon):
    name = "redis"

    @property
    def socket(self) -> Path:
        return self.sockets / "redis.sock"

    @property
    def url(self) -> str:
        return f"unix://{quote(str(self.socket))}"

    def connect(self) -> redis.Redis:
        return redis.Redis.from_url(self.url, socket_timeout=TIMEOUT)

    def find_program(self) -> Path:
        return programs.redis()

    def answers(self) -> bool:
        try:
            with self.connect() as client:
                return bool(client.ping())
        except redis.RedisError:
            return False

    def start(self, program: Path) -> None:
        # Not `--daemonize`, which would throw away the log. Redis holds only news, so saves none.
        in_background = ["sh", "-c", '"$@" &', "sh"]
        options = ["--port", "0", "--save", ""]
        self.launch(
            *in_background, program, *options, "--unixsocket", self.socket, "--dir", self.sockets
        )

    def stop(self, program: Path) -> None:
        with self.connect() as client:
            client.shutdown(nosave=True)
