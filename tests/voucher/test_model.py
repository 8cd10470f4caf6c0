"""A model words advice and guesses at mappings, and can do nothing else."""

import pytest

from lastro import Lastro
from lastro.flows import voucher
from lastro.testing import ScriptedModel
from tests.voucher.conftest import Outcome
from tests.voucher.servers import lunch


def advising(en):
    return {"by_motive": {"mapeamento": {"en": en, "pt": 'Cadastre "{detail}" em ajustes.colaboradores.'}}}


GUESS = {"by_unknown_id": {"anna": "ana"}}
ADVICE = advising('Please register "{detail}" in ajustes.colaboradores.')


@pytest.fixture
def run_with(db, clock, config, provider):
    provider.transactions = [lunch("t1"), lunch("t2", "42.10", colaborador_id="anna")]
    opened = []

    def run(model):
        opened.append(lastro := Lastro(db, clock=clock, model=model))
        return lastro, Outcome(voucher.run(lastro, voucher.read_config(lastro, config())))

    yield run
    for each in opened:
        each.close()


def test_a_guess_is_carried_out_only_by_its_number_and_no_amount_is_shown(run_with, erp):
    model = ScriptedModel({"by_unknown_id": {"anna": "nobody"}}, GUESS, ADVICE, GUESS, ADVICE)
    lastro, first = run_with(model)
    assert first["itens_humanos"][0]["recomendacao"] == 'Please register "anna" in ajustes.colaboradores.'
    assert [each["detalhes"]["modelo"] for each in first["propostas_correcao"]] == ["scripted"]
    assert not any(word in request.text for request in model.requests for word in ("42", "5678", "t2"))
    voucher.apply(lastro, first.case.id)
    assert erp.expense() == {"5678": "30.00"}
    voucher.apply(lastro, first.case.id, only=[1])
    assert erp.expense() == {"5678": "72.10"}


@pytest.mark.parametrize("reply", [ConnectionError(), advising('Post R$ 50 for "{detail}" in ajustes.colaboradores.')])
def test_a_model_that_is_down_or_adds_a_figure_changes_nothing(run_with, erp, reply):
    _, result = run_with(ScriptedModel(*[ConnectionError()] * 3, *[reply] * 3))
    assert result["itens_humanos"][0]["recomendacao"].startswith('Give "anna" one cost centre')
    assert (result["status"], result["propostas_correcao"], erp.expense()) == ("partial", [], {"5678": "30.00"})
