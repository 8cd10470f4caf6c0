"""Private. The HTTP API under /v1. A route's JSON is that of the command which does the same."""

from fastapi import APIRouter, FastAPI

from lastro.server.api import (
    audits,
    cases,
    demands,
    documents,
    events,
    factchecks,
    facts,
    flows,
    knowledge,
    maps,
    operations,
    permits,
    privacy,
    quality,
    reviews,
    samples,
    search,
    shapes,
    sources,
    tiss,
    vouchers,
)

_PARTS = (
    flows, factchecks, cases, reviews, demands, search, documents, facts, sources, audits, tiss, vouchers, permits,
    events, operations, knowledge, privacy, maps, samples, quality,
)  # fmt: skip


def install(app: FastAPI) -> None:
    for part in _PARTS:
        router: APIRouter = part.router
        app.include_router(
            router, prefix="/v1", responses=shapes.PROBLEMS, generate_unique_id_function=lambda route: route.name
        )
    shapes.describe_problems(app)
