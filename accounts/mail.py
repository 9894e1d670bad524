"""Mail goes out on a thread of its own, so a mail server that hangs holds up no request.

Nor can a stranger tell from an error, or from the time taken, that an address is known.
"""

import logging
from collections.abc import Sequence
from threading import BoundedSemaphore, Thread

from django.core.mail import EmailMessage
from django.core.mail.backends import smtp
from django.core.mail.backends.base import BaseEmailBackend

logger = logging.getLogger(__name__)

MAX_SENDING = 50
_slots = BoundedSemaphore(MAX_SENDING)


class Background(BaseEmailBackend):
    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        if not _slots.acquire(blocking=False):
            logger.error("Could not send mail: too much is waiting for the server in EMAIL_URL.")
            return 0
        # Not a daemon, so that a process that is stopping still sends it.
        Thread(target=_send, args=[email_messages], name="mail", daemon=False).start()
        return len(email_messages)


def _send(messages: Sequence[EmailMessage]) -> None:
    try:
        smtp.EmailBackend().send_messages(messages)
    except OSError as error:
        logger.error("Could not send mail. Check EMAIL_URL: %s", error)
    finally:
        _slots.release()
