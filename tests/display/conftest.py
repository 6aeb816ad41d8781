import pytest
from playwright.sync_api import sync_playwright

from tests.support.phone import CHROMIUM, FLAGS, Phone
from tests.support.process import TOKEN


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


@pytest.fixture
def phone(browser):
    phones = []

    def open_page(service, route=f"/gm#{TOKEN}", size=(375, 740), **more):
        phones.append(Phone(browser, service, route, size, **more))
        return phones[-1]

    yield open_page
    for one in phones:
        one.page.context.close()
        assert one.errors == []
