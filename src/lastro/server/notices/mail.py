"""One e-mail to each user about the work and alerts that are new to them. It holds counts, and nothing from a case."""

import os
import smtplib
import ssl
from collections import Counter
from email.message import EmailMessage
from email.utils import format_datetime, make_msgid

from lastro.core.errors import LastroError, Problem
from lastro.core.wording import Wording
from lastro.knowledge.scope import names
from lastro.server import sight
from lastro.server.access.roles import Permission, decides_for, permissions_of
from lastro.server.access.users import User
from lastro.server.config import Mail
from lastro.server.notices import news
from lastro.server.notices.news import News
from lastro.server.site import Site

_TIMEOUT_SECONDS = 10
_UNSEEN = (
    "closed_at IS NULL AND NOT EXISTS (SELECT 1 FROM alert_acknowledgements WHERE tenant = :tenant AND alert = it.id)"
)

_SUBJECT = Wording(
    "mail.subject", en="Lastro: new work for you ({count:number})", pt="Lastro: novas pendências ({count:number})"
)
_LINES = {
    kind: Wording(f"mail.{kind}", en=f"{english}: {{count:number}}", pt=f"{portuguese}: {{count:number}}")
    for kind, english, portuguese in (
        ("review.overdue", "Overdue reviews", "Revisões atrasadas"),
        ("review.opened", "Reviews to decide", "Revisões a decidir"),
        ("demand.new", "Demands to take", "Demandas a assumir"),
        ("alert.raised", "Alerts", "Alertas"),
    )
}
_OPEN = Wording("mail.open", en="See them at {url}/", pt="Veja em {url}/")
_NOT_SENT = Problem(
    "mail_not_sent",
    en=("The mail to {user} was not sent: {cause}.", "It will be tried again. Check [mail] in lastro.toml."),
    pt=("O e-mail para {user} não foi enviado: {cause}.", "Haverá nova tentativa. Confira [mail] no lastro.toml."),
    kind=LastroError,
)


def tenants(site: Site) -> list[str]:
    rows = site.database.query("SELECT DISTINCT tenant FROM users WHERE email IS NOT NULL", {})
    return [tenant for (tenant,) in rows if site.config.serves(tenant)]


def tell(site: Site, settings: Mail, tenant: str) -> dict[str, int]:
    """What a mailbox refuses stays new, and keeps nobody else from being told."""
    sent, failure = 0, None
    for user in site.users(tenant).all():
        if user.email and not user.disabled and (found := _new_to(site, user)):
            try:
                _send(settings, _message(site, settings, user, found))
            except OSError as error:
                failure = _NOT_SENT(user=user.name, cause=f"{type(error).__name__} {error}")
                continue
            with site.store(tenant).transaction() as transaction:
                news.note(transaction, _channel(user), site.clock.micros(), [(each.key, "") for each in found])
            sent += 1
    if failure:
        raise failure
    return {"sent": sent}


def _channel(user: User) -> str:
    return f"mail:{user.name}"


def _new_to(site: Site, user: User) -> list[News]:
    store, channel, allowed = site.store(user.tenant), _channel(user), permissions_of(user.roles)
    lastro = site.workspace(user.tenant, user.name, user.roles)
    theirs = [each for each in news.REVIEWS.untold(store, channel) if decides_for(user.roles, each.data["to"])]
    seen = sight.reviews_seen(lastro, {each.data["review"]: each.data["case"] for each in theirs})
    found = [each for each in theirs if each.data["review"] in seen]
    if Permission.DEMAND in allowed:
        demands = news.DEMANDS.untold(store, channel, "status = 'new'")
        found += (each for each in demands if names(each.data["to"]) <= user.roles)
    if Permission.CURATE in allowed:
        alerts = [*news.ALERTS.untold(store, channel, _UNSEEN)]
        shown = {each.alert.id for each in lastro.knowledge.alerts.open()} if alerts else ()
        found += (each for each in alerts if each.data["alert"] in shown)
    return found


def _message(site: Site, settings: Mail, user: User, found: list[News]) -> EmailMessage:
    counts = Counter(each.type for each in found)
    lines = [line(count=counts[kind]).say(user.language) for kind, line in _LINES.items() if counts[kind]]
    if url := site.config.server.url:
        lines += ["", _OPEN(url=url).say(user.language)]
    message = EmailMessage()
    message["From"], message["To"] = settings.sender, user.email
    message["Subject"] = _SUBJECT(count=len(found)).say(user.language)
    message["Date"] = format_datetime(site.clock.now())
    message["Message-ID"] = make_msgid(domain=settings.domain)
    message["Auto-Submitted"] = "auto-generated"
    message.set_content("\n".join(lines), cte="quoted-printable")
    return message


def _send(settings: Mail, message: EmailMessage) -> None:
    where = (
        settings.host,
        settings.port or {"tls": 465, "starttls": 587, "none": 25}[settings.security],
        settings.domain,
    )
    if settings.security == "tls":
        smtp: smtplib.SMTP = smtplib.SMTP_SSL(*where, timeout=_TIMEOUT_SECONDS, context=ssl.create_default_context())
    else:
        smtp = smtplib.SMTP(*where, timeout=_TIMEOUT_SECONDS)
    with smtp:
        if settings.security == "starttls":
            smtp.starttls(context=ssl.create_default_context())
        if settings.user and settings.password_env:
            smtp.login(settings.user, os.environ[settings.password_env])
        smtp.send_message(message)
