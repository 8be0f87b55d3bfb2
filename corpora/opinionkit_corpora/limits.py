"""Limits on input, far above what real corpora need. docs/formats.md states them."""

MAX_RECORD_CHARACTERS = 64 * 2**20
"""One line, row or document. The largest pages of Blog06 are a little over 10 MB."""

MAX_WHOLE_FILE_CHARACTERS = 512 * 2**20
"""A file that has to be held whole: a JSON object around its records, or a workbook unpacked."""

MAX_COLUMNS = 20_000

MAX_NESTING = 100
"""Opinion tags, or the JSON values of one cell, inside one another."""

MAX_OPEN_TAGS = 5000
"""SGML tags of any kind, which may never be closed, as `<P>` often is not."""
