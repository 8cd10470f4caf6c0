"""What the checks say."""

from lastro import Reason, Wording


def _say(code: str, en: str, pt: str) -> Wording:
    return Wording(f"permit.{code}", en=en, pt=pt)


_KINDS = {
    "training": _say("training", "{code} training", "treinamento {code}"),
    "ppe": _say("ppe", "equipment {code}", "EPI {code}"),
    "authorization": _say("authorization", "{code} authorisation", "autorização {code}"),
    "aso": _say("aso", "medical exam (ASO){code}", "exame médico (ASO){code}"),
}
_TOPICS = {
    "status": _say("status", "status", "situação"),
    "risk": _say("risk", "risk", "risco"),
    "riskAnalysis.approvedAt": _say("analysis", "risk analysis", "análise de risco"),
    "serviceOrder": _say("order", "service order", "ordem de serviço"),
    "atmosphere.testedAt": _say("test", "atmosphere test", "avaliação atmosférica"),
    "atmosphere.result": _say("atmosphere", "atmosphere", "atmosfera"),
    "atmosphere.oxygen": _say("oxygen", "oxygen (%)", "oxigênio (%)"),
}
INSPECTION = _say("inspection", "inspection of {code}", "inspeção de {code}")
ROLE = {
    "worker": _say("worker", "worker", "executante"),
    "supervisor": _say("supervisor", "supervisor", "supervisor"),
    "attendant": _say("attendant", "attendant", "vigia"),
    "rescuer": _say("rescuer", "rescuer", "resgatista"),
}
DECISION = {
    "releasable": _say("releasable", "{permit} can be released.", "{permit} pode ser liberada."),
    "blocked": _say("blocked", "{permit} is blocked.", "{permit} está bloqueada."),
    "requires_review": _say(
        "requires_review",
        "{permit} requires a review, and cannot be released yet.",
        "{permit} requer revisão, e ainda não pode ser liberada.",
    ),
}
ABOUT = _say("about", "{who}, {what}: {reason}", "{who}, {what}: {reason}")
UNDER = _say("under", "{reason} ({norm}, item {item}, {edition})", "{reason} ({norm}, item {item}, {edition})")

VALID = _say("valid", "Valid until {day:date}.", "Em dia até {day:date}.")
EXPIRED = _say("expired", "Expired: its last day was {day:date}.", "Venceu: o último dia foi {day:date}.")
RUNS_OUT = _say(
    "runs_out", "It runs out on {day:date}, before the work ends.", "Vence em {day:date}, antes do fim do trabalho."
)
COUNTED = _say(
    "counted",
    "{verdict} That is {months} months from {day:date}.",
    "{verdict} São {months} meses a contar de {day:date}.",
)
REUSED = _say(
    "reused",
    "{verdict} The oldest training reused starts the clock (NR-01, 1.7.6.1.1).",
    "{verdict} Conta o treinamento mais antigo aproveitado (NR-01, 1.7.6.1.1).",
)
WITHDRAWN = _say("withdrawn", "{source} reports it as {state}.", "{source} informa a situação {state}.")
CONTRADICTED = _say(
    "contradicted",
    "{source} reports it as {state}, while by {other} it holds until {day:date}.",
    "{source} informa a situação {state}, mas segundo {other} vale até {day:date}.",
)
STILL_VALID = _say(
    "still_valid",
    "{source} reports it as {state}, while by {other} its last day is {day:date}.",
    "{source} informa a situação {state}, mas segundo {other} o último dia é {day:date}.",
)
IN_FUTURE = _say("in_future", "It is dated {day:date}, which is yet to come.", "Tem data de {day:date}, ainda futura.")
ON_RECORD = _say("on_record", "On record since {day:date}.", "Registrado desde {day:date}.")
HOURS = _say("hours", "{hours:number} h, of {least:number} required.", "{hours:number} h, de {least:number} exigidas.")
PRACTICE = _say(
    "practice",
    "{hours:number} h of practice, of {least:number} required.",
    "{hours:number} h de prática, de {least:number} exigidas.",
)
WHICH_KIND = _say(
    "which_kind",
    "{hours:number} h is enough only for a periodic training, and nothing says that it was one.",
    "{hours:number} h só bastam para um treinamento periódico, e nada diz que foi um.",
)
AFTER_LEAVE = _say(
    "after_leave",
    "It dates from {day:date}, and must be redone after the leave of {first:date} to {last:date}.",
    "É de {day:date}, e deve ser refeito após o afastamento de {first:date} a {last:date}.",
)
AFTER_CHANGE = _say(
    "after_change",
    "It dates from {day:date}, and must be redone after the change of job or employer on {changed:date}.",
    "É de {day:date}, e deve ser refeito após a troca de função ou empresa em {changed:date}.",
)
STANDS = _say(
    "stands",
    "No leave or change on record calls for redoing it.",
    "Nenhum afastamento ou troca registrada exige refazê-lo.",
)
AWAY = _say("away", "On leave since {first:date}.", "Em afastamento desde {first:date}.")
PRESENT = _say(
    "present", "No leave on record meets the work.", "Nenhum afastamento registrado coincide com o trabalho."
)
LEAVE = _say("leave", "leave", "afastamento")
FIT = _say("fit", "Fit.", "Apto.")
UNFIT = _say("unfit", "Unfit.", "Inapto.")
IS = _say("is", "It is {value}.", "Consta {value}.")
NOT_ACCEPTED = _say(
    "not_accepted", "It is {value}, and the rule accepts {accepted}.", "Consta {value}, e a regra aceita {accepted}."
)
OUT_OF_RANGE = _say(
    "out_of_range",
    "It is {value:number}, outside {least:number} to {most:number}.",
    "Consta {value:number}, fora da faixa de {least:number} a {most:number}.",
)
UNEXPLAINED = _say(
    "unexplained",
    "It is {value:number} and not {expected:number}, and nothing says that the cause is under control.",
    "Consta {value:number} e não {expected:number}, e nada diz que a causa está controlada.",
)
DONE = _say("done", "Done on {when}.", "Feito em {when}.")
TOO_OLD = _say(
    "too_old",
    "Done on {when}, more than {minutes} minutes before entry. Do it again.",
    "Feito em {when}, mais de {minutes} minutos antes da entrada. Refaça.",
)
WINDOW = _say("window", "work window", "período de trabalho")
RUNS = _say("runs", "From {first} to {last}.", "De {first} a {last}.")
OVER = _say("over", "It ended on {last}.", "Terminou em {last}.")
BACKWARDS = _say("backwards", "It ends before it starts.", "Termina antes de começar.")
LENGTH = _say(
    "length", "{hours:number} h, for a limit of {most:number}.", "{hours:number} h, para um limite de {most:number}."
)
CREW = _say("crew", "{count} listed, of {least} required.", "Na lista: {count}; mínimo: {least}.")
LISTED = _say("listed", "It lists {people}, for {needs}.", "Relaciona {people}, para {needs}.")
SCOPE = _say("scope", "crew and requirements", "equipe e exigências")
NOBODY = _say("nobody", "Nobody is assigned to it.", "Ninguém foi designado.")
NOTHING = _say("nothing", "It names no activity and requires nothing.", "Não indica atividade nem exige nada.")
NO_EQUIPMENT = _say("no_equipment", "It lists no protective equipment.", "Não relaciona nenhum EPI.")
NO_RULES = _say(
    "no_rules",
    "No rule in force covers the activity {activity}.",
    "Nenhuma regra em vigor cobre a atividade {activity}.",
)
NO_EDITION = _say(
    "no_edition",
    "The rules have no edition of {norm} for that day.",
    "As regras não têm edição de {norm} para esse dia.",
)
HIDDEN = _say(
    "hidden",
    "Something that bears on {who} is restricted. Ask with a role that may read it (--as-role).",
    "Há informação restrita que diz respeito a {who}. Consulte com um papel que possa lê-la (--as-role).",
)
NO_ACTIVITY = _say(
    "no_activity",
    "It names no activity, so no NR's rules for an activity were applied. Only what it requires was checked.",
    "Não indica atividade, e por isso não se aplicaram as regras de nenhuma NR. Só se verificou o que ela exige.",
)
GAP = _say(
    "gap",
    "The site's rules have nothing in force on that day in the place of {norm}, item {item}.",
    "As regras do local não têm nada em vigor nesse dia no lugar de {norm}, item {item}.",
)
UNKNOWN_STATUS = _say(
    "unknown_status",
    "It is {value}, which site.yaml does not list as a status that allows the work.",
    "Consta {value}, que o site.yaml não lista como situação que permite o trabalho.",
)
DISTRUSTED = _say(
    "distrusted",
    "Only {source}, which was revoked, said that {what} is {value}. Have another source state it or withdraw it.",
    "Só {source}, que foi revogada, informou que {what} é {value}. Outra fonte deve confirmá-lo ou retirá-lo.",
)
SET_ASIDE = _say(
    "set_aside",
    "The latest from {source} on {who} could not be read. See `lastro connectors aside`.",
    "A última informação de {source} sobre {who} não pôde ser lida. Veja `lastro connectors aside`.",
)
SIGNATURE = _say("signature", "signature", "assinatura")
UNSIGNED = _say(
    "unsigned",
    "It does not cover what was added or changed since: {changes}. Ask for a new release.",
    "Não cobre o que foi incluído ou alterado depois: {changes}. Peça nova liberação.",
)
SHORT_INITIAL = _say(
    "short_initial",
    "It renews an initial course of {hours:number} h, of {least:number} required.",
    "Renova um curso inicial de {hours:number} h, de {least:number} exigidas.",
)
OUTDATED = _say(
    "outdated",
    "It dates from {day:date}, more than {months} months before the work. Review it.",
    "É de {day:date}, mais de {months} meses antes do trabalho. Revise.",
)
RULES = _say("rules", "rules", "regras")
OWN_RULES = _say("own_rules", "The site's own text of {norm} applies.", "Vale o texto próprio do local para {norm}.")


def thing(topic: str) -> Reason:
    """`training:NR10` as people say it."""
    kind, _, code = topic.partition(":")
    if kind not in _KINDS:
        return _TOPICS[topic]() if topic in _TOPICS else Reason.of(topic)
    return _KINDS[kind](code=f" {code}" if code and kind == "aso" else code)
