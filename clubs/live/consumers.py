"""The sockets on which a tournament is followed. They take no messages."""

from django.contrib.auth.models import AnonymousUser

from clubs.live import audiences
from clubs.live.audiences import Reader
from clubs.models import Tournament
from games.live.limits import SocketQuota
from games.live.login import Login
from games.live.outbox import Close
from games.live.sockets import SiteConsumer
from games.live.threads import run_db


class FollowingConsumer(SiteConsumer):
    quota = SocketQuota()

    @property
    def code(self) -> str:
        return str(self.scope["url_route"]["kwargs"]["code"])

    def follow(self, tournament: Tournament, reader: Reader) -> None:
        audiences.join(tournament.code, reader)
        self.on_close.callback(audiences.leave, tournament.code, reader)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        self.outbox.close(Close.FLOODING)


class TournamentConsumer(FollowingConsumer):
    async def greet(self, who: Login) -> None:
        visible = Tournament.objects.visible_to(who.user or AnonymousUser())
        tournament = await run_db(visible.only("code").get, code=self.code)
        whole = self.scope["query_string"] == b"all"
        self.follow(tournament, Reader(who, self.outbox, who.user.id if who.user else None, whole))


class ScreenConsumer(FollowingConsumer):
    async def greet(self, who: Login) -> None:
        tournament = await run_db(Tournament.objects.only("code").get, screen_code=self.code)
        self.follow(tournament, Reader(who, self.outbox, user=None, whole=True))
