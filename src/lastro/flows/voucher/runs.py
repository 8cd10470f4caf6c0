"""A run: finish what earlier ones left, then read everything afresh."""

import os
import uuid
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from pathlib import Path

from lastro import Case, InputError, Lastro, Problem, Wording
from lastro.flows.voucher.advice import Suggestions
from lastro.flows.voucher.batches import Standing
from lastro.flows.voucher.closing import Closing, Progress, close
from lastro.flows.voucher.config import Adjustments, Config
from lastro.flows.voucher.entries import Entries
from lastro.flows.voucher.flow import voucher
from lastro.flows.voucher.master import Master
from lastro.flows.voucher.posting import Clearance, Imports, PostedElsewhere, Rechecked, Shipment, as_now_known
from lastro.flows.voucher.reconciliation import Reconciliation
from lastro.flows.voucher.statement import Statement
from lastro.flows.voucher.transactions import Normalised

OnProgress = Callable[[str, int, int], None] | None

_UNFINISHED = ("running", "queued", "waiting")

_GAVE_WAY = Wording(
    "voucher.gave_way",
    en="Do nothing from this run. Case {case} has taken its place.",
    pt="Não faça nada a partir desta execução. O caso {case} a substituiu.",
)
_NO_CLOSING = Problem(
    "voucher_no_closing",
    en=("Case {case} is not a meal-voucher run with a result.", "See `lastro case list --flow voucher`."),
    pt=("O caso {case} não é uma execução de vale-refeição com resultado.", "Veja `lastro case list --flow voucher`."),
)
_NO_PROPOSAL = Problem(
    "voucher_no_proposal",
    en=("Case {case} has no proposal {number}.", "`lastro voucher show {case}` lists them."),
    pt=("O caso {case} não tem a proposta {number}.", "`lastro voucher show {case}` as lista."),
)


def read_config(lastro: Lastro, path: str | os.PathLike[str]) -> Config:
    """The files and the folder that it names are found from its own folder."""
    config, path = lastro.cases.read_inputs(voucher, path)["Config"], Path(path).resolve()
    assert isinstance(config, Config)
    folder = config.erp.pasta and os.path.normpath(path.parent / config.erp.pasta)
    return config.model_copy(update={"origem": str(path), "erp": config.erp.model_copy(update={"pasta": folder})})


def run(lastro: Lastro, config: Config, *, detach: bool = False, progress: OnProgress = None) -> Case:
    """Post what is not yet posted. With `config.simulacao`, seal and send nothing, and touch no earlier run."""
    config = config.model_copy(update={"execucao": uuid.uuid4().hex})
    if detach:
        return lastro.cases.submit(voucher, config)
    if config.simulacao:
        return lastro.run(voucher, config, progress=progress)
    for each in _unfinished(lastro, config):
        lastro.cases.resume(each, progress=progress)
    case = lastro.run(voucher, config, progress=progress)
    for each, status in _unfinished(lastro, config).items():
        if status == "queued" and each != case.id:  # it has been told what this one found
            lastro.cases.resume(each, progress=progress, wait=0)
    return lastro.cases.get(case.superseded_by or case.id)


def apply(
    lastro: Lastro, case: str, *, only: Collection[int] = (), detach: bool = False, progress: OnProgress = None
) -> Case:
    """Run a case's month again, on current data, with its proposals or those that `only` numbers from 1.

    Its mappings are kept for later runs. That of a dry run is another dry run, and keeps nothing.
    """
    earlier = lastro.cases.get(case)
    proposals, config = dict(enumerate(closing_in(earlier).propostas_correcao, 1)), config_of(earlier)
    if missing := set(only or [1]) - proposals.keys():
        raise _NO_PROPOSAL(case=case, number=min(missing))
    # A model's guess is confirmed only by its number.
    chosen = [proposals[number] for number in only or proposals if only or "modelo" not in proposals[number].detalhes]
    mapped = {
        each.detalhes["colaborador_id"]: each.detalhes["centro_custo"] for each in chosen if each.tipo == "mapeamento"
    }
    current = read_config(lastro, config.origem) if config.origem else config
    moves = config.ajustes.lancar_em_periodo_aberto or any(each.tipo == "periodo_aberto" for each in chosen)
    adjustments = {
        "colaboradores": config.ajustes.colaboradores | mapped | current.ajustes.colaboradores,
        "lancar_em_periodo_aberto": moves or current.ajustes.lancar_em_periodo_aberto,
    }
    if current.label != config.label:  # the file has moved on to another month
        current = config
    amended = {
        "ajustes": current.ajustes.model_copy(update=adjustments),
        "confirmados": mapped,
        "simulacao": config.simulacao or current.simulacao,
    }
    return run(lastro, current.model_copy(update=amended), detach=detach, progress=progress)


def adjust(lastro: Lastro, case: str, decided: Adjustments, *, detach: bool = False) -> Case:
    """Run a case's month again as it was set up, with more cost centres, amounts in reais or released days."""
    closing_in(earlier := lastro.cases.get(case))
    config = config_of(earlier)
    joined = {
        "colaboradores": config.ajustes.colaboradores | decided.colaboradores,
        "valores_brl": config.ajustes.valores_brl | decided.valores_brl,
        "dias_liberados": tuple(sorted({*config.ajustes.dias_liberados, *decided.dias_liberados})),
    }
    amended = {"ajustes": config.ajustes.model_copy(update=joined), "confirmados": decided.colaboradores}
    return run(lastro, config.model_copy(update=amended), detach=detach)


def closing_of(case: Case) -> Closing | None:
    """The result or, while the case waits, where things stand. None until it has its entries.

    A batch that another run has since confirmed shows as posted, and a superseded run gives no advice of its own.
    """
    closing = _closing(case) if case.flow == voucher.name else None
    if not (closing and case.superseded_by):
        return closing
    advice = {"recomendacao": _GAVE_WAY(case=case.superseded_by)}
    matters = tuple(each.model_copy(update=advice) for each in closing.assuntos)
    return Closing.model_construct(None, **dict(closing) | {"assuntos": matters})


def _closing(case: Case) -> Closing | None:
    if (closing := case.get(Closing)) and not _posted_unawares(case):
        return closing
    normalised, reconciliation, entries = case.get(Normalised), case.get(Reconciliation), case.get(Entries)
    if not (normalised and reconciliation and entries):
        return None
    sent = case.get(dict[str, Standing]) or {}
    progress = Progress(case.get(Rechecked), case.get(Clearance), sent.values(), case.get(Imports))
    suggestions = case.get(Suggestions) or Suggestions(mapeamentos=())
    return close(normalised, reconciliation, entries, progress, suggestions, config_of(case), case)


def closing_in(case: Case) -> Closing:
    if closing := closing_of(case):
        return closing
    raise _NO_CLOSING(case=case.id)


def config_of(case: Case) -> Config:
    config = case.get(Config)
    assert config
    return config


def _unfinished(lastro: Lastro, config: Config) -> dict[str, str]:
    """The status of each such run on the same month and source, the oldest first."""
    cases = reversed(lastro.cases.list(flow=voucher.name))
    return {each.id: each.status for each in cases if each.label == config.label and each.status in _UNFINISHED}


@voucher.at_rest
def tidy_the_month(lastro: Lastro, case: Case) -> None:
    """Leave one run that speaks for the month, and none that asks about a batch which is already posted."""
    if case.erased_by or config_of(case).simulacao:
        return
    for each, by in _outdone(case, _current_runs(lastro, config_of(case))):
        lastro.cases.supersede(each, by=by)
    for other in _current_runs(lastro, config_of(case)):
        if other.status in ("waiting", "partial") and (posted := _posted_unawares(other)):
            with suppress(InputError):  # it has just been cancelled
                lastro.cases.supply(other.id, PostedElsewhere(lotes=posted))


def _current_runs(lastro: Lastro, config: Config) -> list[Case]:
    """Those on the same month and source that nothing has superseded, the oldest first."""
    listed = (each for each in reversed(lastro.cases.list(flow=voucher.name)) if each.label == config.label)
    cases = (lastro.cases.get(each.id) for each in listed if not each.superseded_by)
    return [each for each in cases if not (each.erased_by or config_of(each).simulacao)]


def _outdone(case: Case, runs: Sequence[Case]) -> list[tuple[str, str]]:
    """Each run that gives way, and to which: this one, or an older one that asks the same about the same data."""
    statement, master, entries = case.get(Statement), case.get(Master), case.get(Entries)
    if not (statement and master and entries) or statement.falha or master.falha:  # it knows no better than they do
        return []
    if case.superseded_by or case.status == "cancelled":
        return []
    twins = [each for each in runs if case.reviews and each.reviews and _substance(each) == _substance(case)]
    kept = min(twins, key=lambda each: (each.opened_at, each.id == case.id), default=case)
    known = {batch.lote_id for batch in (*entries.anteriores, *entries.lotes, *entries.abandonados)}
    earlier = [
        each
        for each in runs
        if each.status in ("waiting", "partial", "cancelled")
        and each.opened_at <= case.opened_at
        and known.issuperset(each.get(dict[str, Shipment]) or ())  # else it sealed more while this one was reading
    ]
    return [(each, kept.id) for each in dict.fromkeys(run.id for run in (*earlier, *twins)) if each != kept.id]


def _posted_unawares(case: Case) -> tuple[str, ...]:
    """The batches that are posted by now, where the run last saw them otherwise."""
    closing, rechecked, sent = case.get(Closing), case.get(Rechecked), case.get(dict[str, Standing]) or {}
    seen = closing.lotes if closing else (*(rechecked.lotes if rechecked else ()), *filter(None, sent.values()))
    return tuple(sorted(now.lote.lote_id for now in as_now_known(seen, case) if now not in seen))


def _substance(case: Case) -> tuple[object, ...]:
    questions = [(review.question.text, review.question.proposal) for review in case.reviews]
    settings = config_of(case).model_dump(exclude={"execucao"})
    read = normalised.model_copy(update={"selagens": 0}) if (normalised := case.get(Normalised)) else None
    return questions, read, case.get(Master), settings
