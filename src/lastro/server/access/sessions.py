"""How a person comes to hold a session. Each way gives the session's secret."""

from datetime import timedelta

from lastro.core.clock import Clock
from lastro.server import refusals
from lastro.server.access import credentials, users
from lastro.server.access.credentials import Credential
from lastro.server.access.users import User, Users
from lastro.server.config import Config
from lastro.server.throttle import Throttle
from lastro.store import Database, Store

_WINDOW = timedelta(minutes=15)
_GUESSES_AT_A_NAME = 10
_GUESSES_FROM_AN_ADDRESS = 100  # a whole office may share one


class Sessions:
    def __init__(self, database: Database, clock: Clock, config: Config) -> None:
        self._database, self._clock, self._config = database, clock, config
        self._by_name = Throttle(clock, _GUESSES_AT_A_NAME, _WINDOW)
        self._by_address = Throttle(clock, _GUESSES_FROM_AN_ADDRESS, _WINDOW)

    def by_password(self, name: str, password: str, address: str) -> str:
        return self.open(self._verified(name, password, address))

    def by_link(self, code: str) -> str:
        link = credentials.find(self._database, self._clock, "link", code)
        if link and self.end(link) and (user := self.admitted(link.name)):
            return self.open(user)
        raise refusals.SPENT_LINK()

    def change_password(self, user: User, current: str, new: str, address: str) -> str:
        """Every other session of theirs ends."""
        if user.password_hash:
            self._verified(user.name, current, address)
        return self.open(Users(Store(self._database, user.tenant), self._clock).set_password(user.name, new))

    def open(self, user: User) -> str:
        life = timedelta(hours=self._config.server.session_hours)
        with Store(self._database, user.tenant).transaction() as transaction:
            return credentials.issue(transaction, self._clock, "session", user.name, life)[0]

    def end(self, credential: Credential) -> bool:
        """End a session or use up a link. False if that was done already."""
        with Store(self._database, credential.tenant).transaction() as transaction:
            return credentials.spend(transaction, credential)

    def admitted(self, name: str) -> User | None:
        user = users.find(self._database, name)
        return user if user and not user.disabled and self._config.serves(user.tenant) else None

    def _verified(self, name: str, password: str, address: str) -> User:
        """An attempt is charged before it is tried, so that many at once cannot outrun the count."""
        key = users.login(name)[:200]
        self._by_address.spend(address)
        self._by_name.spend(key)
        user = self.admitted(name)
        if not users.has_password(user, password) or user is None:
            raise refusals.WRONG_PASSWORD()
        self._by_address.refund(address)
        self._by_name.refund(key)
        return user
