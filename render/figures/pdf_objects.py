"""Plain values as the objects of a PDF."""

from typing import Any

from pypdf import PdfWriter, generic


def stream(writer: PdfWriter, data: bytes, **entries: int | str) -> generic.IndirectObject:
    content = generic.DecodedStreamObject()
    content.set_data(data)
    content.update(as_pdf({f"/{name}": value for name, value in entries.items()}))
    return added(writer, content.flate_encode())


def added(writer: PdfWriter, value: Any) -> generic.IndirectObject:
    """pypdf has no public way to add an object, so pyproject.toml caps its version."""
    return writer._add_object(as_pdf(value))


def as_pdf(value: Any) -> Any:
    """Plain values as pypdf's: a str is a name, and bytes are a string."""
    match value:
        case generic.PdfObject():
            return value
        case dict():
            return generic.DictionaryObject(
                {as_pdf(key): as_pdf(item) for key, item in value.items()}
            )
        case list():
            return generic.ArrayObject(map(as_pdf, value))
        case str():
            return generic.NameObject(value)
        case bytes():
            return generic.ByteStringObject(value)
        case int():
            return generic.NumberObject(value)
    raise TypeError(value)
