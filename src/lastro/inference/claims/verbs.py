"""The acts that back-office texts report, in Portuguese and English, and the form that each word of them is in."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from lastro.core.text import fold
from lastro.core.wording import Language
from lastro.inference.claims.lexicon import words

Form = Literal["past", "participle", "future", "unreal", "infinitive", "ongoing", "present", "noun"]

# An act's name, then its verbs in Portuguese and in English, then its nouns. Those of one line mean the same.
_ACTS = """
approve    | aprovar                        | approve                   | aprovação approval
authorize  | autorizar                      | authorize authorise       | autorização authorization authorisation
accept     | aceitar                        | accept                    | aceite aceitação acceptance
decide     | decidir                        | decide                    | decisão decision
pay        | pagar quitar                   | pay                       | pagamento quitação payment
refund     | reembolsar ressarcir           | refund reimburse          | reembolso reimbursement
bill       | cobrar faturar                 | charge invoice            | cobrança
sign       | assinar                        | sign                      | assinatura signature
send       | enviar encaminhar remeter      | send forward              | envio
deliver    | entregar                       | deliver                   | delivery
receive    | receber                        | receive                   | recebimento
return     | devolver                       | return                    | devolução
buy        | comprar adquirir               | buy purchase acquire      | aquisição acquisition
sell       | vender                         | sell                      | sale
hire       | contratar                      | hire                      | contratação
dismiss    | demitir                        | dismiss                   | demissão dismissal
use        | usar utilizar                  | use utilize               | uso utilização
administer | administrar                    | administer                |
apply      | aplicar                        | apply                     | aplicação
perform    | realizar efetuar executar fazer | perform conduct execute  | realização execução
happen     | ocorrer acontecer              | occur happen              |
finish     | concluir finalizar terminar encerrar | finish complete conclude end | conclusão completion
start      | iniciar começar                | start begin               | início
launch     | lançar                         | launch                    |
release    | liberar                        | release                   | liberação
issue      | emitir                         | issue                     | emissão
install    | instalar                       | install                   | instalação installation
implant    | implantar                      | implant                   | implantação
implement  | implementar                    | implement                 | implementação implementation
renew      | renovar                        | renew                     | renovação renewal
replace    | substituir trocar              | replace                   | substituição replacement
repair     | consertar reparar corrigir     | repair fix correct        | conserto correção
publish    | publicar                       | publish                   | publicação publication
transfer   | transferir                     | transfer                  | transferência
collect    | coletar                        | collect                   |
confirm    | confirmar                      | confirm                   | confirmação confirmation
inspect    | inspecionar vistoriar          | inspect                   | inspeção inspection
train      | treinar                        | train                     |
admit      | internar                       | hospitalize               | internação
raise      | aumentar elevar subir crescer  | increase raise rise grow  | aumento
lower      | reduzir diminuir cair          | reduce decrease fall drop | redução queda reduction
vote       | votar                          | vote                      | votação
discuss    | discutir debater               | discuss debate            | discussão discussion
assess     | analisar avaliar estudar examinar revisar | analyze analyse assess evaluate review | análise avaliação
present    | apresentar mencionar abordar   | present mention           | apresentação presentation
negotiate  | negociar                       | negotiate                 | negociação negotiation
"""

TALK = frozenset({"discuss", "assess", "present", "negotiate", "vote"})
"""Acts about something that do not do it."""
LEAVE = frozenset({"approve", "authorize", "accept", "decide", "release"})
"""Acts that allow something, and do not do it either."""
IMPLIES = {
    "administer": {"receive", "use", "apply", "perform"},
    "apply": {"administer", "receive", "use", "perform"},
    "implant": {"use", "install", "perform"},
    "deliver": {"receive"},
    "pay": {"receive"},
    "receive": {"deliver", "administer"},
    "finish": {"perform", "happen"},
    "happen": {"perform"},
    "perform": {"happen"},
    "approve": {"accept", "authorize", "decide"},
    "authorize": {"approve"},
}

_PORTUGUESE: dict[Form, str] = {
    "present": "{v} {v}m",
    "infinitive": "{v}r {v}rem",
    "future": "{v}ra {v}rao {v}rei {v}remos",
    "unreal": "{v}ria {v}riam {v}riamos {v}sse {v}ssem {s} {s}m",
    "ongoing": "{v}ndo",
    "participle": "{p}do {p}da {p}dos {p}das",
    "past": "{t} {v}ram {v}mos {i}",
}
# A form, then each word with the verb that it belongs to.
_IRREGULAR: dict[tuple[Language, Form], str] = {
    ("pt", "participle"): "pago:pagar paga:pagar pagos:pagar pagas:pagar aceito:aceitar aceita:aceitar aceitos:aceitar"
    " aceitas:aceitar entregue:entregar entregues:entregar feito:fazer feita:fazer feitos:fazer feitas:fazer",
    ("pt", "past"): "fez:fazer fiz:fazer fizeram:fazer fizemos:fazer",
    ("pt", "future"): "fara:fazer farao:fazer farei:fazer faremos:fazer",
    ("pt", "noun"): "compra:comprar entrega:entregar venda:vender troca:trocar coleta:coletar debate:debater",
    ("en", "participle"): "paid:pay sent:send bought:buy sold:sell begun:begin risen:rise fallen:fall grown:grow"
    " done:perform given:deliver transferred:transfer occurred:occur dropped:drop",
    ("en", "past"): "began:begin rose:rise fell:fall grew:grow underwent:perform gave:deliver",
}
_OTHER_ENGLISH_PARTICIPLES = words(
    "made given taken held met won lost built written chosen found kept left told seen spent set put shown led"
    " brought gave took wrote chose went came got saw ran"
)
_OTHER_PORTUGUESE_PASTS = words("teve tiveram houve deu veio vieram disse esteve estiveram trouxe obteve")
_NO_VERBS = words(
    """verao tubarao casarao barao clarao camarao mutirao caldeirao ribeirao pirao extremos supremos para ceara sou
    estou vou dou museu pneu europeu judeu liceu romeu ateu meu teu seu geram esperam operam consideram liberam
    alteram preparam param comparam separam declaram tiram retiram viram giram recuperam superam lideram admiram
    encaram need bed red speed feed seed hundred indeed shed"""
)
_FUTURE = re.compile(r"\w+[aei]r(?:á|[ãa]o|ei|emos)|(?:ser|far|dir|ir|ter|dar|ver|vir)(?:á|ão|ei|emos)")
_PAST = re.compile(r"\w{2,}(?:ou|eu|iu|[aei]ram)")
_PARTICIPLE = re.compile(r"\w{3,}[aií]d[oa]s?")


class Verb(NamedTuple):
    act: str | None
    """None for a verb that is known only by its ending."""
    form: Form


def verb_of(word: str, language: Language) -> Verb | None:
    """`word` is in lower case, with whatever accents it was written with."""
    plain = fold(word)
    if known := _known(language).get(plain):
        return known
    if plain in _NO_VERBS:
        return None
    if language == "en":
        is_past = plain in _OTHER_ENGLISH_PARTICIPLES or (plain.endswith("ed") and len(plain) > 4)
        return Verb(None, "participle") if is_past else None
    if _FUTURE.fullmatch(word):
        return Verb(None, "future")
    if _PAST.fullmatch(word) or plain in _OTHER_PORTUGUESE_PASTS:
        return Verb(None, "past")
    return Verb(None, "participle") if _PARTICIPLE.fullmatch(word) else None


def portuguese_forms(infinitive: str) -> Iterator[tuple[str, Form]]:
    """As if it were regular, and without accents."""
    root, vowel = fold(infinitive)[:-2], infinitive[-2]
    hard = re.sub("c$", "qu", re.sub("g$", "gu", root)) if "ç" not in infinitive else root
    parts = {
        "v": root + vowel,
        "p": root + ("a" if vowel == "a" else "i"),
        "s": hard + "e" if vowel == "a" else root + "a",
        "t": root + {"a": "ou", "e": "eu", "i": "iu"}[vowel],
        "i": hard + "ei" if vowel == "a" else root + "i",
    }
    for form, endings in _PORTUGUESE.items():
        yield from ((word, form) for word in endings.format(**parts).split())
    if vowel == "i":
        yield from ((root + ending, "present") for ending in ("e", "em"))


def english_forms(verb: str) -> Iterator[tuple[str, Form]]:
    root = verb.removesuffix("e")
    changed = re.sub("(?<=[^aeiou])y$", "i", root)
    yield from ((word, "present") for word in (verb, f"{verb}s", f"{changed}es"))
    yield f"{root}ing", "ongoing"
    yield f"{changed}ed", "participle"


@cache
def _known(language: Language) -> dict[str, Verb]:
    known: dict[str, Verb] = {}
    acts: dict[str, str] = {}
    forms_of = portuguese_forms if language == "pt" else english_forms
    for line in _ACTS.strip().splitlines():
        [act], portuguese, english, nouns = (part.split() for part in line.split("|"))
        for verb in portuguese if language == "pt" else english:
            acts[verb] = act
            known |= {word: Verb(act, form) for word, form in forms_of(verb)}
        known |= {fold(noun): Verb(act, "noun") for noun in nouns}
    for (written_in, form), pairs in _IRREGULAR.items():
        if written_in == language:
            known |= {word: Verb(acts[verb], form) for word, verb in (pair.split(":") for pair in pairs.split())}
    return known
