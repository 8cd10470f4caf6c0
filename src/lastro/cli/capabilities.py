"""`lastro capabilities`."""

from lastro.cli.session import Session
from lastro.core.wording import Wording

_NONE = Wording(
    "cli.capabilities.none",
    en="None is registered. Name their modules in LASTRO_CAPABILITIES.",
    pt="Nenhuma está registrada. Informe seus módulos em LASTRO_CAPABILITIES.",
)
_COLUMNS = Wording(
    "cli.capabilities.columns",
    en="Capability|Version|Does|Roles|Signature",
    pt="Capacidade|Versão|Faz|Papéis|Assinatura",
)
_EFFECT = Wording("cli.capabilities.effect", en="effect", pt="efeito")
_READS = Wording("cli.capabilities.reads", en="reads", pt="lê")


def capabilities(session: Session) -> None:
    """List the registered ways to call outside systems."""
    found = list(session.lastro.capabilities)
    rows = (
        (c.name, c.version, _EFFECT() if c.effect else _READS(), ", ".join(sorted(c.roles)), str(c.signature))
        for c in found
    )
    session.listing({"capabilities": [each.to_json() for each in found]}, _COLUMNS, rows, if_none=_NONE)
