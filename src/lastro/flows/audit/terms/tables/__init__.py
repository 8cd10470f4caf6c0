"""The reference tables that a user imports: CMED, CBHPM, Brasíndice and SIMPRO. None of their content ships."""

from lastro.flows.audit.terms.tables.editions import Editions, imported_tables
from lastro.flows.audit.terms.tables.layouts import is_imported, read_imported

__all__ = ["Editions", "imported_tables", "is_imported", "read_imported"]
