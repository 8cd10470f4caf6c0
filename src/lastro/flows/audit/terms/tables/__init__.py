"""Private. Reference tables that a user imports: CMED, CBHPM, Brasíndice and SIMPRO. None of their content ships."""

from lastro.flows.audit.terms.tables.editions import Editions as Editions
from lastro.flows.audit.terms.tables.layouts import is_imported as is_imported
