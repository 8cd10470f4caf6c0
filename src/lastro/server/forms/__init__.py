"""Starting a flow from a request: the one mechanism behind the API's uploads and the console's forms."""

from lastro.server.forms.fields import Field
from lastro.server.forms.form import Form
from lastro.server.forms.offer import find, offered, supply

__all__ = ["Field", "Form", "find", "offered", "supply"]
