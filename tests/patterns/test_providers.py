"""Through Pydantic AI and a real client, to a server on loopback."""

import json

import pytest

from lastro import InputError, Lastro, Retry, role
from lastro.cli import main
from lastro.patterns import Model, Prices
from lastro.testing import FakeClock
from tests.patterns.desk import QUESTION, YES, codes, desk, flow_with, requests_in

ANSWER = json.dumps({"result": {"kind": "Answer", "value": {"text": "Yes."}}})
KEY = "sk-test-0123456789abcdef"


def at(server, **options):
    return Model("small", url=server.url, settings={"max_retries": 0, "temperature": 0}, **options)


def calling(name, arguments):
    return {"tool_calls": [{"id": "x", "type": "function", "function": {"name": name, "arguments": arguments}}]}


def stored(folder):
    return b"".join(path.read_bytes() for path in folder.glob("lastro.db*"))


def test_a_worker_uses_the_model_that_the_case_was_opened_with(workspace, server):
    server.replies = [{"content": f"```json\n{ANSWER}\n```"}]
    case = workspace(at(server, prices=Prices(input=1, output=5))).cases.submit(desk, QUESTION)
    case = workspace("openai:another", flows=[desk]).cases.resume(case.id)
    assert (case.result, case.to_json()["spent"]["cost"]) == (YES, "0.0002")
    [request] = server.requests
    assert (request["model"], request["temperature"], request["response_format"]["type"]) == ("small", 0, "json_schema")


def test_tools_are_called_and_neither_reasoning_nor_the_key_is_stored(server, tmp_path, monkeypatch):
    @role(never="guess")
    def limit(kind: str) -> int:
        return 80

    monkeypatch.setenv("DESK_KEY", KEY)
    server.replies = [
        (401, {"error": {"message": f"Incorrect API key provided: {KEY[:12]}***"}}),
        {"content": "musing aloud", "reasoning_content": "musing", **calling("limit", '{"kind": "taxi"}')},
        {"content": "musing</think>not JSON"},
        {"content": "<think>musing</think>", **calling("final_answer", ANSWER)},
    ]
    with Lastro(tmp_path / "lastro.db", model=at(server, key_env="DESK_KEY"), clock=FakeClock()) as lastro:
        assert lastro.run(flow_with(tools=[limit]), QUESTION).result == YES
    assert server.keys == [f"Bearer {KEY}"] * 4
    assert [each["role"] for each in server.requests[2]["messages"]] == ["system", "user", "assistant", "tool"]
    assert [word in stored(tmp_path) for word in (b"not JSON", b"musing", b"sk-test")] == [True, False, False]


def test_reasoning_that_was_cut_off_is_not_stored(server, tmp_path):
    server.replies = [{"content": "<think>musing and never done"}, {"content": f"<think>musing</think>{ANSWER}"}]
    with Lastro(tmp_path / "lastro.db", model=at(server), clock=FakeClock()) as lastro:
        assert lastro.run(desk, QUESTION).result == YES
    assert b"musing" not in stored(tmp_path)


def test_another_providers_key_is_not_sent_to_a_server_of_ones_own(workspace, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server.replies = [{"content": ANSWER}]
    workspace(at(server)).run(desk, QUESTION)
    assert KEY not in server.keys[0]


def test_a_request_that_is_too_long_is_not_sent_again(workspace, server):
    server.replies = [(400, {"error": {"message": "exceeds the context size"}})]
    case = workspace(at(server)).run(flow_with(retry=Retry(attempts=3)), QUESTION)
    assert (codes(case), len(server.requests)) == (["model_failed"], 1)
    assert "context size" in str(case.open_points[0].reason)


def test_tokens_that_the_server_does_not_count_are_estimated(workspace, server):
    server.replies, server.usage = [{"content": ANSWER}], None
    lastro = workspace(at(server))
    [usage] = requests_in(lastro, lastro.run(desk, QUESTION))
    assert usage["estimated"]
    assert usage["input_tokens"] > 100


def test_a_pydantic_ai_model_of_ones_own_can_play_the_role(workspace, server):
    from pydantic_ai.messages import ModelResponse, ThinkingPart, ToolCallPart
    from pydantic_ai.models.function import FunctionModel

    def reply(messages, info):
        return ModelResponse([ThinkingPart("musing"), ToolCallPart(info.output_tools[0].name, json.loads(ANSWER))])

    assert workspace(Model("mine", backend=FunctionModel(reply))).run(desk, QUESTION).result == YES


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("nonsense", "model_unusable"),
        ("anthropic:claude-sonnet-4-5", "model_unusable"),
        ("openai:gpt-5", "off_loopback"),
    ],
)
def test_a_model_that_cannot_or_may_not_be_asked_opens_no_case(workspace, server, monkeypatch, name, code):
    monkeypatch.setattr("lastro.patterns.providers.Provider.send", lambda *_: pytest.fail("it would have been sent"))
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    for variable in ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OPENAI_BASE_URL"):
        monkeypatch.delenv(variable, raising=False)
    lastro = workspace(name)
    with pytest.raises(InputError, match=code):
        lastro.run(desk, QUESTION)
    assert lastro.cases.list() == []


def test_the_command_line_takes_a_model_and_shows_what_it_used(server, tmp_path, monkeypatch, capsys):
    def lastro(*arguments):
        return main([*arguments, "--db", str(tmp_path / "lastro.db")]), capsys.readouterr().out

    monkeypatch.setenv("OLLAMA_BASE_URL", server.url)
    monkeypatch.setenv("LASTRO_MODEL", "ollama:small")
    server.replies = [{"content": ANSWER}] * 2
    (question := tmp_path / "question.json").write_text('{"text": "Taxis?"}')
    (model := tmp_path / "model.json").write_text(at(server, prices=Prices(input=1, output=5)).to_json())
    run = ["run", "tests.patterns.desk:desk", "--input", str(question)]
    printed = json.loads(lastro(*run, "--json")[1])
    assert (printed["status"], printed["model"], printed["spent"]["cost"]) == ("completed", "ollama:small", None)
    assert "Asked ollama:small: 100 tokens in, 20 out, cost unknown." in lastro("case", "show", printed["case"])[1]
    assert "Modelos: 120 tokens, custo 0,0002." in lastro(*run, "--model", str(model), "--lang", "pt")[1]
    assert "needs a language model" in lastro(*run, "--model", "none")[1]
    model.write_text('{"name": "small", "api_key": "x"}')
    assert lastro(*run, "--model", str(model))[0] == 2
    assert lastro("settings", "remote-models", "--allow", "Public") == (0, "public\n")
    assert lastro("settings", "remote-models", "--allow", "none", "--json") == (0, '{"allow": []}\n')


def test_a_request_is_a_span_without_content(workspace, server, monkeypatch):
    from opentelemetry import trace
    from opentelemetry.sdk.trace import TracerProvider, export
    from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

    provider, spans = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(export.SimpleSpanProcessor(spans))
    monkeypatch.setattr(trace, "get_tracer", provider.get_tracer)
    server.replies = [{"content": ANSWER}]
    case = workspace(at(server)).run(desk, QUESTION)
    [chat] = [span for span in spans.get_finished_spans() if span.name == "chat small"]
    assert dict(chat.attributes) == {
        "gen_ai.operation.name": "chat",
        "gen_ai.request.model": "small",
        "gen_ai.provider.name": "openai_compatible",
        "gen_ai.conversation.id": case.id,
        "gen_ai.usage.input_tokens": 100,
        "gen_ai.usage.output_tokens": 20,
    }
