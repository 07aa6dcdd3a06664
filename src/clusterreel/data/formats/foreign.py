"""Formats that are not read, told by their first bytes so that the message can say what to do."""

import re

from clusterreel.errors import InputError

_FORMATS = (
    (rb"\x80[\x02-\x05]", "a pickle", "Reading one runs code. Save it as CSV or Parquet."),
    (
        rb"\$FL[23]@\(#\)|.{40}ASCII SPSS PORT FILE",
        "an SPSS file",
        "In SPSS, choose File > Export > CSV Data.",
    ),
    (
        rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01\x00",
        "a Stata file",
        "In Stata, run: export delimited using data.csv",
    ),
    (
        rb"\x00{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB",
        "a SAS file",
        'In SAS, run: proc export data=NAME outfile="data.csv" dbms=csv; run;',
    ),
    (
        rb"RD[XAB][23]\n|X\n\x00\x00\x00[\x02\x03]|A\n[23]\n\d{6}\n\d{6}\n",
        "an R data file",
        'In R, load it and run: write.csv(x, "data.csv")',
    ),
    (rb"MATLAB \d\.\d MAT-file", "a MATLAB file", 'In MATLAB, run: writematrix(x, "data.csv")'),
    (rb"\x89HDF\r\n|CDF[\x01\x02\x05]", "an HDF5 or netCDF file", "Save a table of it as CSV."),
    (rb"ARROW1\x00\x00|FEA1\x00", "an Arrow or Feather file", "Save it as Parquet or CSV."),
    (rb"SQLite format 3\x00", "an SQLite database", "Export one table as CSV."),
    (
        rb"GIF8[79]a|RIFF.{4}WEBP|II\*\x00|MM\x00\*|\x00{3}.ftyp(hei[cx]|mif1|avif)",
        "a GIF, WebP, TIFF, HEIC or AVIF picture",
        "Save it as PNG or JPEG.",
    ),
    (rb"%PDF-\d", "a PDF", "Copy its table into a spreadsheet, and save that."),
)


def refuse_foreign(raw: bytes) -> None:
    for start, name, advice in _FORMATS:
        if re.match(start, raw, re.DOTALL):
            raise InputError(f"This is {name}, which clusterreel does not read. {advice}")
