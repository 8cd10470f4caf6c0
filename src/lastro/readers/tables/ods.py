"""The extent of an ODS, in which a few bytes can repeat a cell a hundred million times."""

import re

from lastro.readers.tables.sheet import check_size

_ROWS = re.compile(rb'[^>]*?number-rows-repeated="(\d{1,18})"')
_COLUMNS = re.compile(rb'number-columns-repeated="(\d{1,18})"')


def check_extent(file: str, xml: bytes) -> None:
    """Up to the last cell with a value, since the blank ones after it are repeated to the end of every sheet."""
    earlier = 0
    for table in xml.split(b"<table:table "):
        rows = height = width = 0
        for row in re.split(rb"<table:table-row(?=[\s/>])", table)[1:]:
            rows += int(repeated[1]) if (repeated := _ROWS.match(row)) else 1
            if (last := row.rfind(b"office:value-type")) >= 0:
                used = row[: row.find(b">", last)]
                cells = used.count(b"<table:table-cell") + used.count(b"<table:covered-table-cell")
                height, width = rows, max(width, cells + sum(int(each) - 1 for each in _COLUMNS.findall(used)))
        check_size(file, height, width, besides=earlier)
        earlier += height * width
