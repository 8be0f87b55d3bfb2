import pytest

from opinionkit_corpora import CorpusError, read_records


@pytest.fixture(scope="session")
def formats(samples):
    return samples / "formats"


@pytest.fixture
def save(tmp_path):
    """Write text or bytes to a file, with line ends as given, and return its path."""

    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read(save):
    """Return the records of a file with this name and content."""
    return lambda name, content, **options: list(read_records(save(name, content), **options))


@pytest.fixture
def refusal(read):
    """Return the message with which such a file is refused."""

    def refusal(name, content, **options):
        with pytest.raises(CorpusError) as caught:
            read(name, content, **options)
        return str(caught.value)

    return refusal
