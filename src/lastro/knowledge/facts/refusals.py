"""Why something cannot be done to a record, a source or a document."""

from lastro.core.errors import Problem

UNKNOWN = Problem(
    "fact_not_found",
    en=(
        "There is no record {id} that you may read.",
        "`lastro facts history` lists ids. A restricted one needs --as-role.",
    ),
    pt=("Não há registro {id} que você possa ler.", "`lastro facts history` lista os ids. Um restrito pede --as-role."),
)
UNKNOWN_UPLOAD = Problem(
    "upload_not_found",
    en=("The upload {upload} has no record that can be certified.", "`lastro facts add` prints the upload's id."),
    pt=("O envio {upload} não tem registro que possa ser certificado.", "`lastro facts add` mostra o id do envio."),
)
UNKNOWN_SOURCE = Problem(
    "source_not_found",
    en=("There is no declared source {id}.", "Run `lastro sources list`."),
    pt=("Não há fonte declarada {id}.", "Rode `lastro sources list`."),
)
UNSIGNED = Problem(
    "fact_unsigned",
    en=("This needs a name and a reason.", "Give --by and --reason, neither of them blank."),
    pt=("Isto precisa de nome e motivo.", "Informe --by e --reason, sem deixá-los em branco."),
)
ALREADY_OVER = Problem(
    "expiry_past",
    en=("{until} is already past.", "Give a day or an instant in the future."),
    pt=("{until} já passou.", "Informe um dia ou instante futuro."),
)
NOT_CERTIFIABLE = Problem(
    "fact_not_certifiable",
    en=(
        "{id} cannot be certified: it is revoked, deleted, an inference, advice, feedback or an agent's word.",
        "Certify a record of a source that can back the claim. Feedback goes through `lastro facts validate`.",
    ),
    pt=(
        "{id} não pode ser certificado: é revogado, excluído, inferência, recomendação, feedback ou de agente.",
        "Certifique o registro de uma fonte que sustente a afirmação. Feedback passa por `lastro facts validate`.",
    ),
)
NO_CONFLICT = Problem(
    "fact_not_disputed",
    en=("{id} is not a side of any conflict.", "Run `lastro facts conflicts`."),
    pt=("{id} não é parte de nenhum conflito.", "Rode `lastro facts conflicts`."),
)
UNSEEN_SIDE = Problem(
    "fact_side_unseen",
    en=("Deciding this takes reading {ids}, which you may not.", "Give --as-role with a role for every side."),
    pt=("Decidir isto exige ler {ids}, o que você não pode.", "Informe --as-role com um papel para cada lado."),
)
NOT_FEEDBACK = Problem(
    "fact_not_feedback",
    en=("{id} is not a user's correction that waits for validation.", "Run `lastro facts show {id}`."),
    pt=("{id} não é uma correção de usuário à espera de validação.", "Rode `lastro facts show {id}`."),
)
OWN_CORRECTION = Problem(
    "fact_own_correction",
    en=("{by} made the correction {id}, and cannot validate it.", "Ask someone else."),
    pt=("{by} fez a correção {id} e não pode validá-la.", "Peça a outra pessoa."),
)
PERSON_NEEDED = Problem(
    "fact_person_needed",
    en=(
        "{id} needs a person to validate it: its predicate is critical, or no trusted evidence quotes its value.",
        "Run `lastro facts validate {id} --by NAME --reason TEXT`.",
    ),
    pt=(
        "{id} precisa ser validado por uma pessoa: o predicado é crítico, ou nenhuma evidência confiável cita o valor.",
        "Rode `lastro facts validate {id} --by NOME --reason TEXTO`.",
    ),
)
NO_REASON = Problem(
    "reason_blank",
    en=("This needs a reason.", "Say why with --reason."),
    pt=("Isto precisa de motivo.", "Diga por quê com --reason."),
)
