import pytest
from support import browsing


@pytest.fixture(scope="module")
def browser():
    if not browsing.CHROMIUM:
        pytest.skip(browsing.NO_BROWSER)
    with browsing.chromium() as started:
        yield started


@pytest.fixture
def read(browser):
    """Call with a page's path to get a `Reader`. No page may raise an error, or make a request."""
    readers = []

    def read_(*arguments, **keywords):
        readers.append(browsing.Reader(browser, *arguments, **keywords))
        return readers[-1]

    yield read_
    for reader in readers:
        reader.context.close()
    assert [fault for reader in readers for fault in reader.faults] == []
