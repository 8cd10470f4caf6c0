"""How much of a file is read at most. Each is far above what people bring, and is checked before memory is spent."""

from lastro.core.errors import Problem
from lastro.core.wording import Wording

MAX_FILE_MB = 256
MAX_ZIP_FILES, MAX_ZIP_MB, MAX_ZIP_MEMBER_MB = 20_000, 1024, 512
MAX_ROWS, MAX_COLUMNS, MAX_CELLS = 1_048_576, 16_384, 20_000_000
MAX_ELEMENTS = 5_000_000
MAX_YAML_VALUES, MAX_YAML_GROWTH = 1_000_000, 20
MAX_PAGES, MAX_PAGE_MB, MAX_PAGE_OBJECTS = 5000, 32, 500_000

TOO_COMPLEX = Problem(
    "file_too_complex",
    en=("{file} has more than {limit:number} {what}.", "Split it, or copy only the part in use into a new file."),
    pt=("{file} tem mais de {limit:number} {what}.", "Divida-o, ou copie só a parte usada para um arquivo novo."),
)
ELEMENTS = Wording("limits.elements", en="elements", pt="elementos")
VALUES = Wording("limits.values", en="values", pt="valores")
DRAWING_MB = Wording("limits.drawing_mb", en="MB of drawing in one page", pt="MB de desenho em uma página")
OBJECTS = Wording("limits.objects", en="objects in one page", pt="objetos em uma página")
