from importlib import import_module
from typing import Annotated, Optional

import pytest

from lastro import Flow, InputError, role
from lastro.cases.catalog import Catalog, home_of
from lastro.reviews import Sample
from tests.cases.shop import Checked, Order, Quote, Receipt, checker, quoter


def test_order_and_inputs_follow_from_the_types():
    flow = Flow("shop", roles=[checker, quoter], goal=Checked)
    assert list(flow.roles) == ["quoter", "checker"]
    assert list(flow.inputs) == ["Order"]


def test_a_role_is_still_a_plain_function():
    assert quoter(Order()) == Quote(amount="100.00")


def test_circular_waits_are_refused():
    @role(never="x")
    def reorder(checked: Checked) -> Order: ...

    with pytest.raises(InputError, match=r"wait for each other.*reorder"):
        Flow("shop", roles=[quoter, checker, reorder], goal=Checked)


def test_each_type_has_one_producer_and_variants_are_other_types():
    @role(never="x")
    def rival(order: Order) -> Quote: ...

    @role(never="x")
    def second_opinion(order: Order) -> Annotated[Quote, "second"]: ...

    with pytest.raises(InputError, match="quoter and rival both deliver Quote"):
        Flow("shop", roles=[quoter, rival], goal=Quote)
    assert "Quote:second" in Flow("shop", roles=[quoter, second_opinion], goal=Quote).producers


def test_a_goal_needs_a_producer():
    with pytest.raises(InputError, match="no role delivers the goal Receipt"):
        Flow("shop", roles=[quoter], goal=Receipt)


def test_declared_inputs_show_up_a_missing_role():
    with pytest.raises(InputError, match="disagree on Order, Quote"):
        Flow("shop", roles=[checker], inputs=[Order], goal=Checked)


def test_a_role_must_declare_its_types_and_its_limits():
    with pytest.raises(InputError, match="`order` has no type"):
        role(never="x")(lambda order: None)
    with pytest.raises(InputError, match="does not say what it delivers"):
        role(never="x")(lambda: None)
    with pytest.raises(InputError, match="needs a `never`"):
        role(never=" ")(quoter.body.function)


def test_a_criterion_cannot_see_what_its_role_does_not():
    def peeks(quote: Quote, receipt: Receipt): ...

    with pytest.raises(InputError, match="takes Receipt, which the role does not have"):
        quoter.accept(peeks)


def test_nothing_may_require_a_sampled_role():
    sampled = role(never="x", sample=Sample(simple=0.1))(checker.body.function)
    with pytest.raises(InputError, match="only in a sample"):
        Flow("shop", roles=[quoter, sampled], goal=Checked)


def test_many_of_a_single_delivery_is_refused():
    @role(never="x")
    def gatherer(quotes: dict[str, Quote]) -> Checked: ...

    with pytest.raises(InputError, match="there is only one"):
        Flow("shop", roles=[quoter, gatherer], goal=Checked)


def test_two_parameters_of_one_type_are_refused():
    with pytest.raises(InputError, match="two of its parameters have the same type"):

        @role(never="x")
        def comparer(old: Quote, new: Quote) -> Checked: ...


def test_the_stored_name_of_a_type_has_no_module_in_it():
    @role(never="x")
    def lister(first: tuple[Order | Quote, ...], second: list[Optional[Order]]) -> Checked: ...  # noqa: UP045

    inputs = Flow("shop", roles=[lister], goal=Checked).inputs
    assert list(inputs) == ["tuple[Order | Quote, ...]", "list[Order | None]"]


def test_a_built_in_flow_is_found_again_by_its_package_alone():
    inner = import_module("lastro.flows.ask.writing").written_answer
    assert home_of(inner) == "lastro.flows.ask"
    assert Catalog().of_case(inner.name, home_of(inner)) is inner
