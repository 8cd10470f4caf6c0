"""Putting a matter to a person: what a role asks, and what the engine asks when it cannot go on alone."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import partial
from typing import Any

from lastro.cases import events as e
from lastro.cases import ledger
from lastro.cases.acceptance import Gate, Parcel, as_json
from lastro.cases.log import Log
from lastro.cases.outcomes import Ask, CannotTell, Choice
from lastro.cases.slots import Slot
from lastro.core.evidence import Citation
from lastro.core.wording import Reason, Wording
from lastro.inbox.reviews import Option, Question, open_review

_GIVES_UP = Wording(
    "choice_gives_up",
    en="What depends on this step is not done, and the case ends as a partial with your reason.",
    pt="O que depende desta etapa não é feito, e o caso termina como parcial, com o seu motivo.",
)
_EDITS = Wording(
    "choice_edits",
    en="The case goes on with the {slot} that you give.",
    pt="O caso segue com o {slot} que você informar.",
)
_SENDS_BACK = Wording(
    "choice_sends_back",
    en="{slot} goes back to its author with your reason.",
    pt="{slot} volta ao seu autor, com o seu motivo.",
)
_FOLLOWED = Wording(
    "precedent_followed",
    en="By precedent {id}: on {day:date}, {by} chose {choice}: {reason}",
    pt="Pelo precedente {id}: em {day:date}, {by} escolheu {choice}: {reason}",
)
_RETRIES = Wording("choice_retries", en="The case tries again from here.", pt="O caso tenta de novo a partir daqui.")
_CANCELS = Wording("choice_cancels", en="The case is cancelled.", pt="O caso é cancelado.")


@dataclass(frozen=True)
class Offer:
    """A choice as the person sees it, and what the engine does about it."""

    name: str
    causes: Reason
    action: e.Action
    parcel: Parcel | None = None
    answer: Slot | None = None

    @classmethod
    def deliver(cls, name: str, causes: Reason | str, parcel: Parcel) -> "Offer":
        return cls(name, Reason.of(causes), e.Action(does="deliver", slot=parcel.slot.name), parcel)

    @classmethod
    def edit(cls, slot: Slot, name: str = "edit", causes: Reason | None = None) -> "Offer":
        return cls(name, causes or _EDITS(slot=slot.label), e.Action(does="deliver", slot=slot.name), answer=slot)

    @classmethod
    def send_back(cls, slot: Slot, item: e.Ref | None = None) -> "Offer":
        return cls("send_back", _SENDS_BACK(slot=slot.label), e.Action(does="send_back", slot=slot.name, item=item))

    @classmethod
    def give_up(cls, name: str = "reject", causes: Reason | str | None = None) -> "Offer":
        return cls(name, Reason.of(causes or _GIVES_UP()), e.Action(does="give_up"))

    @classmethod
    def retry(cls) -> "Offer":
        return cls("retry", _RETRIES(), e.Action(does="retry"))

    @classmethod
    def cancel(cls) -> "Offer":
        return cls("cancel", _CANCELS(), e.Action(does="cancel"))


@dataclass(frozen=True)
class Matter:
    """A question that is ready to be asked: its evidence and the values of its choices have been checked."""

    cause: e.Cause
    text: Reason
    offers: Sequence[Offer]
    to: str | None = None
    evidence: Sequence[Citation] = ()
    independent: bool = False
    proposal: Any = field(default=None, kw_only=True)
    scope: str | None = field(default=None, kw_only=True)
    amount: Decimal | None = field(default=None, kw_only=True)
    about: Sequence[str] = field(default=(), kw_only=True)

    @property
    def cited(self) -> tuple[Citation, ...]:
        """Its evidence, and that in the values of its choices."""
        offered = (citation for offer in self.offers if offer.parcel for citation in offer.parcel.citations)
        return tuple(dict.fromkeys([*self.evidence, *offered]))

    @classmethod
    def asked_by(cls, gate: Gate, ask: Ask) -> "Matter":
        approve = {"approve": ask.approve} if ask.approve else {}
        choices = {**approve, **ask.choices, "reject": ask.reject or Choice(_GIVES_UP())}
        offers = [
            Offer.give_up(name, choice.causes)
            if choice.delivers is None
            else Offer.deliver(name, choice.causes, gate.accept(choice.delivers))
            for name, choice in choices.items()
        ]
        if ask.edit:
            offers.append(Offer.edit(gate.role.delivery(ask.edit)))
        if ask.send_back:
            offers.append(Offer.send_back(gate.role.need(ask.send_back)))
        proposal = as_json(offers[0].parcel.wire) if ask.approve and offers[0].parcel else None
        evidence = gate.cited(ask.evidence)
        return cls(
            "role",
            Reason.of(ask.question),
            offers,
            ask.to,
            evidence,
            ask.independent,
            proposal=proposal,
            scope=ask.scope,
            amount=ask.amount,
            about=ask.about,
        )

    def by_precedent(self, gate: Gate) -> Parcel | CannotTell | None:
        """What a person chose before in its scope. A critical case, or an independent approval, is always asked."""
        if not self.scope or self.independent or gate.step.criticality == "critical":
            return None
        found = gate.step.precedent(self.scope)
        offer = next((each for each in self.offers if found and each.name == found.value), None)
        if not (found and offer and (offer.parcel or offer.action.does == "give_up")):
            return None
        by, why = found.details.get("owner"), found.details.get("reason")
        reason = _FOLLOWED(
            id=found.id, by=by, day=found.observed_at.astimezone(gate.step.facts.zone), choice=offer.name, reason=why
        )
        gate.shown.followed = found.cite(), reason
        return offer.parcel or CannotTell(reason, to=self.to)


def ask(log: Log, matter: Matter, task: e.Task | None, *, owner: str, requesters: tuple[str, ...] = ()) -> None:
    """Open a review, in the commit that records it in the case."""
    offers = matter.offers
    question = Question(
        text=matter.text,
        options=tuple(Option(name=each.name, causes=each.causes, takes_answer=bool(each.answer)) for each in offers),
        evidence=matter.cited,
        proposal=matter.proposal,
        answer_schema=next((offer.answer.whole.json_schema() for offer in offers if offer.answer), None),
        scope=matter.scope,
        amount=matter.amount,
        about=tuple(matter.about),
        not_by=requesters if matter.independent else (),
    )
    actions = {
        offer.name: offer.action.model_copy(update={"value": offer.parcel.stage(log.payloads)})
        if offer.parcel
        else offer.action
        for offer in offers
    }
    put(log, question, cause=matter.cause, task=task, actions=actions, to=matter.to or owner)


def put(
    log: Log, question: Question, *, cause: e.Cause, task: e.Task | None, actions: dict[str, e.Action], to: str
) -> None:
    review = "r-" + log.payloads.ref(f"{log.case}/{log.state.seq}")[:12]
    stored, now = log.payloads.stage(question.model_dump_json().encode()), log.clock.micros()
    topic = f"{log.case}/{task.job}" if task else log.case
    if task and (doubt := log.state.doubts.get(task)):
        topic = ledger.topic_of(doubt)
    log.add(
        e.Asked(at=now, review=review, cause=cause, task=task, question=stored, actions=actions, to=to),
        partial(
            open_review,
            review=review,
            case=log.case,
            topic=topic,
            to=to,
            question=stored,
            at=now,
            amount=question.amount,
            flow=log.state.opened.flow,
            roles=log.opening.roles,
        ),
    )


def ask_whether_to_go_on(log: Log, cause: e.Cause, text: Reason) -> None:
    """Hold the whole case until its owner retries or cancels it."""
    ask(log, Matter(cause, text, [Offer.retry(), Offer.cancel()]), None, owner=log.state.opened.owner)
