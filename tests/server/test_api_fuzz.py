"""Schemathesis, briefly and seeded: no generated request fails the server or gets an answer that is not described.

CONTRIBUTING.md gives the command for a longer run, on every route.
"""

import pytest
from hypothesis import Phase, given, settings

from tests.server.orders import Order, orders

schemathesis = pytest.importorskip("schemathesis")

import requests  # noqa: E402
from schemathesis.checks import not_a_server_error  # noqa: E402
from schemathesis.specs.openapi import checks  # noqa: E402

EVERYDAY = r"^/v1/(flows.*|reviews.*|search|facts|events|(cases|demands)(/{\w+}(/(events|result|answer))?)?)$"
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


def test_generated_requests_get_the_answers_that_are_described(app, client, lastro):
    case = lastro.run(orders, Order(amount=500))
    demand = lastro.demands.add(to="legal", request="Read it.", expects="An opinion.")
    real = {"case": case.id, "review": case.reviews[0].id, "demand": demand.id}
    schema = schemathesis.openapi.from_dict(app.openapi()).include(path_regex=EVERYDAY)
    operations = [each.ok() for each in schema.get_all_operations()]
    assert len(operations) > 15

    for operation in operations:

        @settings(max_examples=2, phases=[Phase.generate])
        @given(request=operation.as_strategy())
        def ask(request):
            request.path_parameters.update({name: real[name] for name in real.keys() & request.path_parameters})
            request.query.update({"wait": 0} if request.path.endswith("/events") or "wait" in request.query else {})
            sent = request.as_transport_kwargs(base_url="http://localhost")
            sent["headers"].pop("Authorization", None)
            prepared = requests.Request(**sent).prepare()
            reply = client.request(prepared.method, prepared.url, content=prepared.body, headers=prepared.headers)
            request.validate_response(reply, checks=CHECKS)

        ask()
