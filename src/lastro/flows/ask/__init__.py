"""Questions in plain words, answered from the facts by code, or else from the documents."""

from lastro.flows.ask.answering import ask
from lastro.flows.ask.reply import Reply, Statement

__all__ = ["Reply", "Statement", "ask"]
