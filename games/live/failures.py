"""What to tell a socket, and the log, when its message failed through no fault of the sender."""

import logging

from psycopg.errors import LockNotAvailable
from psycopg_pool import PoolTimeout

from config.logs import unreachable_service
from games.live.postgres import Down
from games.rules.refusal import Refused
from games.rules.refusal import gettext_noop as _

logger = logging.getLogger(__name__)


def log(error: Exception, code: str) -> None:
    if _is_lock_wait(error):
        logger.warning("Table %s waited too long for a lock.", code)
    else:
        logger.error("Something failed at table %s.", code, exc_info=error)


def refusal(error: Exception) -> Refused:
    service = unreachable_service(error)
    never_began = isinstance(error, Down) or isinstance(error.__cause__, PoolTimeout)
    if never_began or _is_lock_wait(error) or service == "Redis":
        return Refused("unavailable", _("The table is busy, so nothing was done. Try again."))
    if service:  # It may have been the answer to a commit that was lost.
        return unconfirmed()
    return Refused("server_error", _("Something went wrong on our side. Try again."))


def unconfirmed() -> Refused:
    text = _("That may or may not have been done. Look at the table before you try again.")
    return Refused("unconfirmed", text)


def _is_lock_wait(error: Exception) -> bool:
    return isinstance(error.__cause__, LockNotAvailable)
