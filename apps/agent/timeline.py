"""What a run spent its time on, for its page and for OpenTelemetry."""

import os
from functools import cache
from typing import Any, Literal

from ninja import Schema

from apps.agent.models import Message, Run


class Interval(Schema):
    kind: Literal["model", "tool"]
    name: str
    agent: str  # a subagent's role
    began: float
    seconds: float
    is_error: bool = False
    input: int = 0
    output: int = 0
    cached: int = 0
    cost: float = 0


def spans_of(run: Run) -> list[Interval]:
    spans = []
    replies = Message.objects.filter(run__in=[run, *run.children.all()], role=Message.Role.ASSISTANT)
    for message in replies.select_related("chat").defer("opaque"):
        agent, model = (message.chat.role or {}).get("name", ""), message.model_name
        spans += [Interval(kind="model", name=model, agent=agent, **message.usage)] if message.usage else []
        spans += [Interval(kind="tool", agent=agent, **call) for call in message.calls if "seconds" in call]
    return sorted(spans, key=lambda span: span.began)


def is_traced() -> bool:
    return bool(os.environ.get("OTEL_EXPORTER_OTLP_ENDPOINT") or os.environ.get("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"))


@cache
def _provider() -> Any:
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.resources import Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    provider = TracerProvider(resource=Resource.create({"service.name": os.environ.get("OTEL_SERVICE_NAME", "atri")}))
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    return provider


def export(run: Run) -> None:
    """In the GenAI conventions. Names, times and counts go out; what was said does not."""
    from opentelemetry import trace

    tracer, spans, began = _provider().get_tracer("atri"), spans_of(run), run.created.timestamp()
    ids = {"gen_ai.operation.name": "invoke_agent", "session.id": str(run.chat_id), "user.id": str(run.chat.owner_id)}
    root = tracer.start_span("invoke_agent atri", attributes=ids, start_time=int(began * 1e9))
    for span in spans:
        operation, subject = ("chat", "request.model") if span.kind == "model" else ("execute_tool", "tool.name")
        facts: dict[str, Any] = {"operation.name": operation, subject: span.name, "agent.name": span.agent or "atri"}
        if span.kind == "model":
            facts |= {"usage.input_tokens": span.input, "usage.output_tokens": span.output, "usage.cost": span.cost}
        attributes = {f"gen_ai.{name}": value for name, value in facts.items()}
        within = trace.set_span_in_context(root)
        child = tracer.start_span(
            f"{operation} {span.name}", within, attributes=attributes, start_time=int(span.began * 1e9)
        )
        child.set_status(trace.StatusCode.ERROR if span.is_error else trace.StatusCode.OK)
        child.end(int((span.began + span.seconds) * 1e9))
    root.end(int(max((span.began + span.seconds for span in spans), default=began) * 1e9))
    _provider().force_flush()
