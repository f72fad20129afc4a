"""The demo in Chromium."""

import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.loopback.process import clean_environment
from winery.bot.display.controls import without_emoji_suits
from winery.bot.display.screen import Face
from winery.engine.cards import DECK

_NAMES = ("chromium", "chromium-browser", "google-chrome")
CHROMIUM = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _NAMES)), None)
_EMOJI_NAMES = {str(card): Face(card).name for card in DECK}
_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]

expect.set_options(timeout=60_000)


class Demo:
    def __init__(self, page):
        self.page = page

    @property
    def messages(self):
        return self.page.locator("#channel-message-list > *")

    @property
    def last(self):
        return self.messages.last

    def settle(self):
        self.page.wait_for_timeout(150)
        expect(self.page.locator("#preview-app")).to_have_attribute("aria-busy", "false")
        expect(self.page.locator("#action-status")).not_to_contain_text("…")

    def press(self, *labels):
        for label in labels:
            name = _EMOJI_NAMES.get(label) or without_emoji_suits(label)
            self.page.get_by_role("button", name=name, exact=True).last.click()
            self.settle()

    def slash(self, command, **options):
        self.page.locator("#channel-composer-input").fill(f"/winery {command}")
        self.page.get_by_role("option").filter(has_text=f"winery {command}").first.click()
        self.settle()
        for name, value in options.items():
            box = self.page.locator(f".command-option-input[data-option={name}]")
            if not box.count():
                self.page.locator(".command-ghost").click()
                self.page.get_by_role("option").filter(has_text=re.compile(f"^{name}")).click()
            box.fill(str(value))
            self.settle()
            if (choice := self.page.locator("[role=option][data-value]:visible")).count():
                choice.first.click()
        self.page.locator("#send-message").click()
        self.settle()

    def screenshot(self):
        """The chat, scrolled to its newest message, once its pictures have loaded."""
        if (jump := self.page.locator("#new-messages")).is_visible():
            jump.click()
        for _ in range(2):
            self.last.evaluate("message => message.scrollIntoView({block: 'end'})")
            self.page.wait_for_timeout(300)
            for image in self.last.locator("img[alt*='.']").all():
                expect(image).not_to_have_js_property("naturalWidth", 0)
        return self.page.screenshot()

    def wrapping(self, rows):
        """Which of these rows of labels would wrap, were each in place of the last row on show."""
        return self.page.locator(".component-row").last.evaluate(
            """(row, rows) => {
                const button = row.firstElementChild;
                return rows.filter(labels => {
                    row.replaceChildren(...labels.map(label => {
                        const copy = button.cloneNode(true);
                        copy.firstElementChild.textContent = label;
                        return copy;
                    }));
                    return row.lastElementChild.offsetTop !== row.firstElementChild.offsetTop;
                });
            }""",
            rows,
        )

    def rows(self):
        """The left, top and width of each button of the last message, row by row."""
        return self.last.locator(".component-row:has(> button)").evaluate_all(
            """rows => rows.map(row => [...row.children].map(
                button => [button.offsetLeft, button.offsetTop, button.offsetWidth]
            ))"""
        )

    def widths(self, labels):
        """How wide the last button on show would be with each of these labels."""
        return self.page.locator(".button-label").last.evaluate(
            """(label, texts) => texts.map(text => {
                label.textContent = text;
                return label.parentElement.getBoundingClientRect().width;
            })""",
            labels,
        )

    def view_as(self, name):
        self.page.locator("#viewer-picker").select_option(label=name)
        self.settle()


@contextmanager
def demo(folder, width=390, height=844, scale=1, language="en"):
    command = [sys.executable, "-m", "winery", "demo", "--no-browser", "--language", language]
    options = {"cwd": folder, "env": clean_environment(folder), "text": True}
    # A shell's background job ignores Ctrl+C, and the demo would inherit that and never stop.
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, stdout=subprocess.PIPE, **options) as process:
        try:
            address = re.search(r"http://127\.0\.0\.1\S+", process.stdout.readline())[0]
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=CHROMIUM, args=_OFFLINE)
                size = {"width": width, "height": height}
                page = browser.new_page(viewport=size, device_scale_factor=scale)
                page.goto(address)
                (opened := Demo(page)).settle()
                yield opened
        finally:
            process.send_signal(signal.SIGINT)
