"""Roles that a language model plays, and ways for roles to work together."""

from lastro.core.language_models import Model, Prices
from lastro.patterns.model_roles import model_role
from lastro.patterns.tools import search_tool, tool

__all__ = ["Model", "Prices", "model_role", "search_tool", "tool"]
