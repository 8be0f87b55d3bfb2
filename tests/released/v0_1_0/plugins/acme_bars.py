"""A third party's reader, written against the public API of 0.1.0."""

from pydantic import BaseModel

from opinionkit_corpora import Document, Reader, hookimpl


class Bars(Reader):
    """One review a line: its stars, a bar, and its text."""

    name = "bars"
    suffixes = (".bars",)

    class Options(BaseModel):
        product: str | None = None

    @classmethod
    def recognises(cls, source):
        return source.head[:2] in ("1|", "2|", "3|", "4|", "5|")

    def read(self, source):
        for number, line in source.lines(skippable=True):
            stars, bar, text = (part.strip() for part in line.partition("|"))
            if bar and stars in ("1", "2", "3", "4", "5"):
                product = self.options.product
                yield Document(f"{source.stem}-{number}", text, float(stars), product=product)
            elif "\0" in line:
                raise source.error(number, f"{source.name} is no {source.suffix} text.")
            elif line.strip():
                source.reject(number, "the line is not like 5|Works well.")


@hookimpl
def opinionkit_plugins():
    return [Bars]
