import pytest

from lastro import Effect, Flow, Lastro, LastroError, Principal, Retry, Step, Value, role
from lastro.capabilities import Http, capability


class Order(Value):
    number: int


class Receipt(Value):
    text: str


@capability("stock.level", version="3", effect=False, roles=["Buyer"])
def level(item: int, depot: str = "main") -> str:
    """How much is left."""
    return f"{item} in {depot}"


def flow_of(body, **declared):
    @role(never="do anything else", name="clerk", retry=Retry(attempts=2), **declared)
    def clerk(order: Order, step: Step) -> Receipt:
        return Receipt(text=body(step))

    return Flow("orders", roles=[clerk], goal=Receipt)


def run(db, clock, flow, roles=("buyer",), **options):
    with Lastro(db, clock=clock, principal=Principal("ana", frozenset(roles)), **options) as lastro:
        case = lastro.run(flow, Order(number=1))
        return case, lastro.cases.timeline(case.id)


def called(timeline):
    return [each for entry in timeline for each in entry.get("called", [])]


def said(timeline):
    return " ".join(detail for entry in timeline for detail in entry["details"])


def test_a_step_records_the_name_and_version_of_what_it_called(db, clock):
    case, timeline = run(db, clock, flow_of(lambda step: step.call(level, 7), calls=[level]))
    assert case.status == "completed"
    assert called(timeline) == [{"capability": "stock.level", "version": "3"}]


def test_the_operators_capability_prevails_over_the_flows(db, clock):
    @capability("stock.level", version="4", effect=False)
    def newer(item: int) -> str:
        return "newer"

    _, timeline = run(db, clock, flow_of(lambda step: step.call(level, 7), calls=[level]), capabilities=[newer])
    assert called(timeline) == [{"capability": "stock.level", "version": "4"}]


@pytest.mark.parametrize(
    ("calls", "roles", "item", "words"),
    [([], ["buyer"], 7, "did not declare"), ([level], ["guest"], 7, "may not call"), ([level], ["buyer"], "x", "item")],
)
def test_a_call_that_is_not_allowed_is_not_made(db, clock, calls, roles, item, words):
    case, timeline = run(db, clock, flow_of(lambda step: step.call(level, item), calls=calls), roles)
    assert (case.status, called(timeline)) == ("partial", [])
    assert words in said(timeline)


def test_a_worker_calls_with_the_roles_of_the_requester(db, clock):
    flow = flow_of(lambda step: step.call("stock.level", 7), calls=["stock.level"])
    with Lastro(db, clock=clock, principal="worker", capabilities=[level]) as lastro:
        case = lastro.acting_as(Principal("ana", frozenset(["buyer"]))).cases.submit(flow, Order(number=1))
        assert lastro.cases.resume(case.id).status == "completed"


def poster(http, requests=1, effect=True):
    @capability("erp.post", version="1", effect=effect)
    def post() -> str:
        return str([http.post(json={}).status for _ in range(requests)])

    return post


def test_an_effect_needs_a_role_with_an_effect(db, clock, serve):
    server = serve()
    post = poster(Http(server.url))
    with pytest.raises(LastroError, match="effect=Effect"):
        flow_of(lambda step: step.call(post), calls=[post])
    _, timeline = run(db, clock, flow_of(lambda step: step.call("erp.post"), calls=["erp.post"]), capabilities=[post])
    assert "no intent was recorded" in said(timeline)
    assert server.seen == []


def test_a_capability_that_only_reads_cannot_post(db, clock, serve):
    server = serve()
    with Http(server.url) as http:
        post = poster(http, effect=False)
        _, timeline = run(db, clock, flow_of(lambda step: step.call(post), calls=[post]))
    assert "only reads" in said(timeline)
    assert server.seen == []


@pytest.mark.parametrize(
    ("replies", "requests", "calls", "status"),
    [
        pytest.param([(401, ""), (200, "")], 1, 1, "completed", id="turned away, so sent again"),
        pytest.param([None], 1, 1, "waiting", id="lost reply"),
        pytest.param([(200, ""), (401, "")], 2, 1, "waiting", id="second request of a call turned away"),
        pytest.param([(200, ""), (401, "")], 1, 2, "waiting", id="second call turned away"),
    ],
)
def test_an_effect_is_repeated_only_if_nothing_at_all_was_sent(db, clock, serve, replies, requests, calls, status):
    server = serve(*replies)
    with Http(server.url) as http:
        post = poster(http, requests)
        flow = flow_of(lambda step: str([step.call(post) for _ in range(calls)]), calls=[post], effect=Effect())
        case, _ = run(db, clock, flow)
    assert (case.status, len(server.seen)) == (status, len(replies))


def test_nothing_is_sent_once_the_rate_limit_has_eaten_the_deadline(db, clock, serve):
    server = serve((200, ""), (200, ""))
    with Http(server.url, per_second=0.1) as http:
        post = poster(http, 2)
        case, _ = run(db, clock, flow_of(lambda step: step.call(post), calls=[post], effect=Effect(send_within=5)))
    assert (case.status, len(server.seen)) == ("waiting", 1)


def test_a_reading_role_is_retried_while_its_source_is_down(db, clock, serve):
    with Http(serve((503, ""), (200, '"ok"')).url, attempts=1) as http:

        @capability("lms.get", version="1", effect=False)
        def get() -> str:
            return http.get().json()

        case, _ = run(db, clock, flow_of(lambda step: step.call(get), calls=[get]))
    assert case.status == "completed"


def test_a_signature_can_be_inspected():
    described = level.to_json()
    assert described["parameters"] == [
        {"name": "item", "required": True, "schema": {"type": "integer"}},
        {"name": "depot", "required": False, "schema": {"type": "string"}},
    ]
    assert (described["returns"], level.signature.return_annotation) == ({"type": "string"}, str)


def test_a_capability_without_types_is_refused():
    with pytest.raises(LastroError, match="a type is missing"):
        capability("x", version="1", effect=False)(lambda item: item)
