"""Private. Telling other systems and people what has happened, as duties that any one server or worker claims."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial

from lastro.core.errors import LastroError
from lastro.knowledge.duties import Duties, Duty
from lastro.server.notices import mail, webhooks
from lastro.server.site import Site

_LOOK_SECONDS = 1.0
_GRACE_SECONDS = 15.0
_DEAD_AFTER = timedelta(minutes=3)
_REST = 50  # looking through many cases takes at most 2% of a core

_logger = logging.getLogger("lastro")


@contextmanager
def telling(site: Site) -> Iterator[None]:
    """Keep telling until the block ends, on a thread for each channel, so that a slow one holds up no other."""
    stop = threading.Event()

    def keep(channel: "_Channel") -> None:
        while True:
            try:
                channel()
            except LastroError as error:  # the store failed; what was due still is
                _logger.warning("%s", error)
            if stop.wait(_LOOK_SECONDS):
                return

    threads = [threading.Thread(target=keep, args=(each,), daemon=True) for each in _channels(site)]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join(_GRACE_SECONDS)


def tell_now(site: Site) -> None:
    """One round of every channel, without waiting for its turn."""
    for channel in _channels(site):
        channel(only_due=False)


class _Channel:
    def __init__(self, site: Site, duty: Duty[str], tenant: str | None = None) -> None:
        """The duty is given a tenant's name: this one's, or that of each that has users."""
        self._site, self._duty, self._tenant = site, duty, tenant

    def __call__(self, *, only_due: bool = True) -> None:
        site, duty = self._site, self._duty
        for tenant in [self._tenant] if self._tenant else mail.tenants(site):
            Duties(site.store(tenant), site.clock, {duty.name: duty}, tenant, lambda: None).run(only_due=only_due)


def _channels(site: Site) -> Iterator[_Channel]:
    for name, tenant in site.config.tenants.items():
        for declared in tenant.webhooks:
            hook = webhooks.Hook(site, name, declared)
            hook.begin()
            yield _Channel(
                site, Duty(hook.channel, timedelta(seconds=2), hook.tell, takes_at_most=_DEAD_AFTER, rest=_REST), name
            )
    if settings := site.config.mail:
        every = timedelta(minutes=settings.every_minutes)
        yield _Channel(site, Duty("mail", every, partial(mail.tell, site, settings), rest=_REST))
