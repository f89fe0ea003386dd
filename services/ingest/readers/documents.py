"""Word and RTF documents."""

import io
from collections.abc import Iterator

from services.ingest.raw import RawSong
from services.ingest.readers import text
from shared.errors import SixteenError


def _paragraphs(content: bytes) -> Iterator[str]:
    import docx

    document = docx.Document(io.BytesIO(content))
    headings = {style.style_id for style in document.styles if (style.name or "").startswith(("Title", "Heading"))}
    # By XPath, since `paragraphs` passes over tables, and `text` over insertions that are being tracked.
    for paragraph in document.element.body.xpath(".//w:p"):
        line = "".join(run.text for run in paragraph.xpath(".//w:r"))
        if paragraph.xpath(".//w:br[@w:type='page']"):
            yield "---"
        if line.strip() and paragraph.style in headings:
            yield f"# {line}"
        else:
            yield f"\n{line}\n" if "\n" in line.strip() else line  # a paragraph with line breaks is a verse


def read_docx(name: str, content: bytes) -> Iterator[RawSong]:
    try:
        lines = list(_paragraphs(content))
    except Exception as error:  # the zip, XML and document layers each have errors of their own
        raise SixteenError("it is damaged, locked or not a Word document; save it again as .docx") from error
    return text.read(name, "\n".join(lines))


def read_rtf(name: str, source: str) -> Iterator[RawSong]:
    from striprtf.striprtf import rtf_to_text

    try:
        converted = rtf_to_text(source, errors="replace") if source.lstrip().startswith("{\\rtf") else source
    except (ValueError, LookupError, OverflowError, TypeError) as error:
        raise SixteenError("it is damaged; save it again as .rtf or .txt") from error
    return text.read(name, converted)
