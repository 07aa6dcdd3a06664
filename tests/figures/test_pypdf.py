from io import BytesIO

from pypdf import PdfReader, PdfWriter, generic

from clusterreel.render.figures.pdf_objects import added


def test_the_private_way_to_add_an_object_still_works():
    writer = PdfWriter()
    first, second = (added(writer, {"/Count": count}) for count in (7, 8))
    assert isinstance(first, generic.IndirectObject)
    writer.write(file := BytesIO())
    reader = PdfReader(file, strict=True)
    assert [reader.get_object(one.idnum) for one in (first, second)] == [
        {"/Count": 7},
        {"/Count": 8},
    ]
