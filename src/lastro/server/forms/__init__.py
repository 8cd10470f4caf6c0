"""Private. Starting a flow from a request: the one mechanism behind the API's uploads and the console's forms."""

from lastro.server.forms.fields import Field as Field
from lastro.server.forms.form import Form as Form
from lastro.server.forms.offer import find as find
from lastro.server.forms.offer import offered as offered
from lastro.server.forms.offer import supply as supply
