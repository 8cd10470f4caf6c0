"""`lastro demo`."""

from pathlib import Path

from lastro.cli.audit import audit
from lastro.cli.audit_options import Out
from lastro.cli.session import Session
from lastro.core.wording import Wording

_PACKAGE = Path(__file__).parents[1]
_IN_A_WHEEL = _PACKAGE / "examples" / "hospital"  # the build copies it there
_IN_A_CHECKOUT = _PACKAGE.parent.parent / "examples" / "hospital"

_SYNTHETIC = Wording(
    "cli.demo.synthetic",
    en="This is a synthetic bill. It is in {folder}, with its contract and chart.",
    pt="Esta é uma conta sintética. Ela está em {folder}, com o contrato e o prontuário.",
)


def demo(session: Session, out: Out = Path("out/hospital")) -> None:
    """Audit a synthetic hospital bill that comes with Lastro."""
    example = _IN_A_WHEEL if _IN_A_WHEEL.is_dir() else _IN_A_CHECKOUT
    if not session.json:
        session.say(_SYNTHETIC(folder=example), "\n", style="dim")
    audit(
        session,
        example / "bill.xml",
        contract=[example / "contract"],
        chart=[example / "chart"],
        protocol=[example / "protocol"],
        out=out,
    )
