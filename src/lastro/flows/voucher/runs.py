"""A run: finish what earlier ones left, then read everything afresh."""

import os
import uuid
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path

from lastro import Case, InputError, Lastro, Problem
from lastro.flows.voucher.advice import Suggestions
from lastro.flows.voucher.batches import Standing
from lastro.flows.voucher.closing import Closing, Progress, close
from lastro.flows.voucher.config import Config
from lastro.flows.voucher.entries import Entries
from lastro.flows.voucher.flow import voucher
from lastro.flows.voucher.master import Master
from lastro.flows.voucher.posting import Clearance, Imports, Rechecked
from lastro.flows.voucher.reconciliation import Reconciliation
from lastro.flows.voucher.statement import Statement
from lastro.flows.voucher.transactions import Normalised

OnProgress = Callable[[str, int, int], None] | None

_UNFINISHED = ("running", "queued", "waiting")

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
    earlier = _unfinished(lastro, config)
    for each in earlier:
        lastro.cases.resume(each, progress=progress)
    return _one_question(lastro, lastro.run(voucher, config, progress=progress), config, earlier)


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


def closing_of(case: Case) -> Closing | None:
    """The result or, while the case waits, where things stand. None until it has its entries."""
    if case.flow != voucher.name:
        return None
    if closing := case.get(Closing):
        return closing
    normalised, reconciliation, entries = case.get(Normalised), case.get(Reconciliation), case.get(Entries)
    if not (normalised and reconciliation and entries):
        return None
    sent = case.get(dict[str, Standing]) or {}
    progress = Progress(case.get(Rechecked), case.get(Clearance), sent.values(), case.get(Imports))
    suggestions = case.get(Suggestions) or Suggestions(mapeamentos=())
    return close(normalised, reconciliation, entries, progress, suggestions, config_of(case), case.read)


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


def _one_question(lastro: Lastro, case: Case, config: Config, earlier: Collection[str]) -> Case:
    """Leave a month with one run that waits: this one, or an older one that asks the same about the same data."""
    statement, master = case.get(Statement), case.get(Master)
    if not (statement and master) or statement.falha or master.falha:  # it knows no better than the earlier ones
        return case
    waiting = [lastro.cases.get(each) for each, status in _unfinished(lastro, config).items() if status == "waiting"]
    waiting.sort(key=lambda each: each.id not in earlier)
    twins = [each for each in waiting if case.reviews and _substance(each) == _substance(case)]
    kept = twins[0] if twins else case
    for each in waiting:
        if each.id != kept.id and (each.id in earlier or each in twins):
            with suppress(InputError):  # it has just ended by itself
                lastro.cases.cancel(each.id, reason=f"→ {kept.id}")
    return kept


def _substance(case: Case) -> tuple[object, ...]:
    questions = [(review.question.text, review.question.proposal) for review in case.reviews]
    settings = config_of(case).model_dump(exclude={"execucao"})
    read = normalised.model_copy(update={"selagens": 0}) if (normalised := case.get(Normalised)) else None
    return questions, read, case.get(Master), settings
