"""Twelve checks of a flow's design, each answered from its definition, the knowledge base and recorded runs."""
