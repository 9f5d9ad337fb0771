"""A reader of report.html, in Chromium."""

import shutil
from contextlib import contextmanager

import pytest

_FLAGS = (
    "--headless",
    "--no-sandbox",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND",  # the page must work offline
)


class Reader:
    def __init__(self, driver, downloads):
        self.driver, self.downloads, self.js = driver, downloads, driver.execute_script

    def until(self, condition):
        from selenium.webdriver.support.wait import WebDriverWait

        return WebDriverWait(self.driver, 30, 0.02).until(lambda _: condition())

    def settle(self):
        self.until(lambda: not self.js("return document.querySelector('[aria-busy=true]')"))

    def resize(self, width, height=900):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)

    def open(self, folder, state="", width=1280):
        self.driver.get("about:blank")
        self.resize(width)
        self.driver.get(f"{(folder / 'report.html').as_uri()}#{state}")
        self.settle()

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def texts(self, selector):
        return self.js(
            "return [...document.querySelectorAll(arguments[0])].map((each) => each.textContent)", selector
        )

    def text(self, selector):
        return self.texts(selector)[0]

    def box(self, selector):
        return self.js("return document.querySelector(arguments[0]).getBoundingClientRect()", selector)

    def click(self, selector):
        self.js("document.querySelector(arguments[0]).scrollIntoView({block: 'center'})", selector)
        self.find(selector).click()
        self.settle()

    def choose(self, menu, label):
        from selenium.webdriver.support.select import Select

        Select(self.find(menu)).select_by_visible_text(label)
        self.settle()

    def chosen(self, menu):
        return self.text(f"{menu} :checked")

    def type(self, selector, text):
        self.js("document.querySelector(arguments[0]).select()", selector)
        self.find(selector).send_keys(text)
        self.settle()

    def download(self, selector, name):
        self.click(selector)
        path = self.downloads / name
        self.until(lambda: path.exists() and path.stat().st_size)
        return path.read_bytes()

    def errors(self):
        return [entry["message"] for entry in self.driver.get_log("browser") if entry["level"] == "SEVERE"]


@contextmanager
def reader(downloads):
    webdriver = pytest.importorskip("selenium.webdriver")
    browser, driver = shutil.which("chromium") or shutil.which("google-chrome"), shutil.which("chromedriver")
    if not (browser and driver):
        pytest.skip("needs Chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = browser
    for flag in _FLAGS:
        options.add_argument(flag)
    preferences = {
        "download.default_directory": str(downloads),
        "profile.default_content_setting_values.automatic_downloads": 1,
    }
    options.add_experimental_option("prefs", preferences)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chrome:
        yield Reader(chrome, downloads)
