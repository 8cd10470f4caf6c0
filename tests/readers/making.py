"""Small files, written as the programs that users have would write them."""

import io
import zipfile
import zlib

import openpyxl

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def xlsx(*sheets, edit=None):
    """A workbook of lists of rows, named Plan1, Plan2 and so on."""
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for number, rows in enumerate(sheets, 1):
        sheet = workbook.create_sheet(f"Plan{number}")
        for row in rows:
            sheet.append(row)
    if edit:
        edit(workbook)
    workbook.save(file := io.BytesIO())
    return file.getvalue()


def archive(entries):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as zipped:
        for name, text in entries.items():
            zipped.writestr(name, text, zipfile.ZIP_STORED if name == "mimetype" else zipfile.ZIP_DEFLATED)
    return file.getvalue()


def docx(body, **parts):
    parts = {"document": f"<w:body>{body}</w:body>", **parts}
    return archive({f"word/{name}.xml": f"<w:{name} {WORD}>{xml}</w:{name}>" for name, xml in parts.items()})


def text_at(x, y, words, *, bold=False):
    """Drawing commands for a line of text, placed from the top left of an A4 page."""
    return f"BT /F{int(bold)} 11 Tf {x} {842 - y} Td <{words.encode('cp1252').hex()}> Tj ET\n"


def lines(*texts, top=120):
    return "".join(text_at(60, top + 14 * index, text) for index, text in enumerate(texts))


def rule(x0, y0, x1, y1):
    return f"{x0} {842 - y0} m {x1} {842 - y1} l S\n"


def pdf(*pages, page_options="", trailer=""):
    """A PDF whose pages are drawing commands, or a grey image as (width, height, pixels)."""
    font = "<</Type/Font/Subtype/Type1/BaseFont/{}/Encoding/WinAnsiEncoding>>"
    fonts = f"/Font<</F0{font.format('Helvetica')}/F1{font.format('Helvetica-Bold')}>>"
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b""]
    kids = []

    def stream(options, data):
        data = zlib.compress(data)
        objects.append(f"<<{options}/Filter/FlateDecode/Length {len(data)}>>stream\n".encode() + data + b"\nendstream")
        return f"{len(objects)} 0 R"

    for page in pages:
        resources = fonts
        if isinstance(page, tuple):
            options = f"/Subtype/Image/Width {page[0]}/Height {page[1]}/ColorSpace/DeviceGray/BitsPerComponent 8"
            resources, page = f"/XObject<</Scan {stream(options, page[2])}>>", "595 0 0 842 0 0 cm /Scan Do"
        contents = f"/Contents {stream('', page.encode())}/Resources<<{resources}>>"
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]{page_options}{contents}>>".encode())
        kids.append(f"{len(objects)} 0 R")
    objects[1] = f"<</Type/Pages/Count {len(kids)}/Kids[{' '.join(kids)}]>>".encode()
    data, table = b"%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(data):010} 00000 n \n"
        data += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    end = f"trailer<</Root 1 0 R/Size {len(objects) + 1}{trailer}>>\nstartxref\n{len(data)}\n%%EOF"
    return data + (table + end).encode()


def scanned(page):
    """The image that a scanner would make of a page, at 216 dpi."""
    import pypdfium2

    with pypdfium2.PdfDocument(pdf(page)) as document:
        bitmap = document[0].render(scale=3, grayscale=True)
        return bitmap.stride, bitmap.height, bytes(bitmap.buffer)
