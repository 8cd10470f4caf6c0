"""The file as a whole. Its faults are reported with their code, and hold no money."""

from lastro import Wording
from lastro.flows.audit import catalogue
from lastro.flows.audit.rules.frame import PASSED, Audit, Flag, Prepared, Skip, rule

NO_XSD = Wording("audit.no_xsd", en="No XSD was given.", pt="Os XSD não foram informados.")
NOT_VALID = Wording(
    "audit.not_valid",
    en="The file does not follow the XSD of its version. {faults:sentences}",
    pt="O arquivo não segue o XSD de sua versão. {faults:sentences}",
)
NO_HASH = Wording("audit.no_hash", en="The file has no hash.", pt="O arquivo não tem hash.")
HASH_MISMATCH = Wording(
    "audit.hash_mismatch",
    en="The file's hash does not match its contents, so it may have been edited.",
    pt="O hash não confere com o arquivo, que pode ter sido editado.",
)


@rule("R01")
def follows_the_schema(audit: Audit) -> Prepared:
    if not audit.bill.tiss_version:
        return None
    if not audit.request.xsd:
        return Skip(NO_XSD())
    return Flag(catalogue.NOT_VALID_XML, NOT_VALID(faults=audit.bill.violations)) if audit.bill.violations else PASSED


@rule("R02")
def has_its_hash(audit: Audit) -> Prepared:
    if not audit.bill.tiss_version:
        return None
    if audit.bill.hash is None:
        return Skip(NO_HASH())
    return Flag(catalogue.WRONG_HASH, HASH_MISMATCH()) if audit.bill.hash == "mismatch" else PASSED
