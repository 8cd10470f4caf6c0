"""OpenTelemetry spans, named by the GenAI conventions. They carry ids and codes, and never content."""

import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from lastro.core.language_models import Usage

_UNTRACED = nullcontext()


def case_span(flow: str, case: str) -> AbstractContextManager[None]:
    return _span("invoke_workflow", "gen_ai.workflow.name", flow, case) if _configured() else _UNTRACED


def role_span(role: str, case: str) -> AbstractContextManager[None]:
    return _span("invoke_agent", "gen_ai.agent.name", role, case) if _configured() else _UNTRACED


def model_span(model: str, case: str) -> AbstractContextManager[None]:
    return _span("chat", "gen_ai.request.model", model, case) if _configured() else _UNTRACED


def trace_usage(provider: str, usage: Usage) -> None:
    """Inside `model_span`."""
    if _configured():
        from opentelemetry import trace

        counted = {"gen_ai.usage.input_tokens": usage.input_tokens, "gen_ai.usage.output_tokens": usage.output_tokens}
        trace.get_current_span().set_attributes(
            {"gen_ai.provider.name": provider, **({} if usage.estimated else counted)}
        )


def _configured() -> bool:
    # A provider is set through that module or this variable. Without either, importing it would only cost time.
    return "opentelemetry.trace" in sys.modules or _NAMED_PROVIDER


@contextmanager
def _span(operation: str, attribute: str, name: str, case: str) -> Iterator[None]:
    from opentelemetry import trace

    attributes = {"gen_ai.operation.name": operation, attribute: name, "gen_ai.conversation.id": case}
    # An exception's message may quote a patient or a price, so only its type is recorded.
    with trace.get_tracer("lastro").start_as_current_span(
        f"{operation} {name}", attributes=attributes, record_exception=False, set_status_on_exception=False
    ) as span:
        try:
            yield
        except Exception as error:
            span.set_attribute("error.type", type(error).__qualname__)
            span.set_status(trace.StatusCode.ERROR)
            raise


_NAMED_PROVIDER = "OTEL_PYTHON_TRACER_PROVIDER" in os.environ
