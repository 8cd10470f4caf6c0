"""Questions in plain words, answered from the facts by code, or else from the documents."""

from lastro.flows.ask.answering import ask

__all__ = ["ask"]
