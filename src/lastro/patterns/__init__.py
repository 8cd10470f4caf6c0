"""Roles that a language model plays, and ways for roles to work together."""

from lastro.core.language_models import Model, Prices
from lastro.patterns.chains import reflection, sequence
from lastro.patterns.extracting import Messages, NotApplicable, Stated, Text, extraction
from lastro.patterns.facts import facts_tool
from lastro.patterns.mcp import Mcp
from lastro.patterns.model_roles import model_role
from lastro.patterns.planning import Plan, Planned, plan_and_execute
from lastro.patterns.requesting import may_be_shown
from lastro.patterns.teams import Board, Critique, Finding, Task, Team
from lastro.patterns.tools import search_tool, tool
from lastro.patterns.topologies import Order, Orders, collaboration, network, path_of, supervisor

__all__ = [
    "Board", "Critique", "Finding", "Mcp", "Messages", "Model", "NotApplicable", "Order", "Orders", "Plan", "Planned",
    "Prices", "Stated", "Task", "Team", "Text", "collaboration", "extraction", "facts_tool", "may_be_shown",
    "model_role", "network", "path_of", "plan_and_execute", "reflection", "search_tool", "sequence", "supervisor",
    "tool",
]  # fmt: skip
