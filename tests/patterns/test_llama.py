"""A real server with a very small model, which invents quotes."""

import os
import re
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest

from lastro import Citation, File, Flow, Lastro, Rounds, Value
from lastro.patterns import Model, model_role

POLICY = "1. Corridas de táxi são reembolsadas até R$ 80,00 por dia."
QUESTIONS = ["Who approves a hotel?", "Are flights refunded?", "Is wine allowed?"]
# Left to itself it always abstains, which would test no guard. These are the ways to start "cannot_tell".
NO_ABSTAINING = dict.fromkeys(["c", "ca", "can", "cann", "cannot"], -100)


class Question(Value):
    text: str
    policy: File


@model_role(reads=["policy"], never="answer from memory", rounds=Rounds(limit=0))
def clerk(question: Question) -> Citation:
    """Quote an English sentence that answers the question. The source is "policy.txt", the locator "clause 1"."""


@pytest.fixture
def llama(shared_data, tmp_path):
    """The address of llama-server, from the folder of programs in LASTRO_TEST_LLAMA."""
    if not (programs := os.environ.get("LASTRO_TEST_LLAMA")):
        pytest.skip("set LASTRO_TEST_LLAMA to the folder that holds llama-server")
    for package in ("pydantic_ai", "gguf", "huggingface_hub"):
        pytest.importorskip(package)
    whole, small = tmp_path / "f16.gguf", tmp_path / "q8.gguf"
    subprocess.run([sys.executable, shared_data.parent / "peers" / "smollm_to_gguf.py", whole], check=True)
    subprocess.run([Path(programs, "llama-quantize"), whole, small, "Q8_0"], check=True, capture_output=True)
    whole.unlink()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} -c 4096 -np 1 -t 1 --jinja --offline".split()
    with subprocess.Popen([Path(programs, "llama-server"), "-m", small, *options]) as process:
        try:
            _wait_until_ready(f"http://127.0.0.1:{port}/health")
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()
    small.unlink()


def _wait_until_ready(url):
    for _ in range(600):
        try:
            httpx.get(url, trust_env=False).raise_for_status()
        except httpx.HTTPError:
            time.sleep(0.1)
        else:
            return
    pytest.fail("llama-server did not start")


def test_the_quotes_that_a_real_model_invents_never_reach_a_result(llama, tmp_path):
    """Warm, and with a source in a language that it barely knows, it soon strays from the text."""
    flow, policy = Flow("cite", roles=[clerk], goal=Citation), File.of("policy.txt", POLICY.encode())
    for seed, question in enumerate(QUESTIONS * 6, 5):
        settings = {"temperature": 1.2, "seed": seed, "max_tokens": 120, "logit_bias": NO_ABSTAINING}
        with Lastro(tmp_path / "lastro.db", model=Model("smollm2", url=llama, settings=settings)) as lastro:
            case = lastro.run(flow, Question(text=question, policy=policy))
        assert case.to_json()["spent"]["tokens"] > 100
        if case.result:
            assert (case.result.source, case.result.is_quoted_in(POLICY)) == ("policy.txt", True)
        elif re.search("The quote is not in|The citation of", str(case.open_points[0].reason)):
            return
    pytest.fail("it invented nothing, so no guard was tested")
