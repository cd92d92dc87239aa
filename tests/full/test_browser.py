import os
import shutil
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from helpers import format_textgrid, run_command, synthesise_interview

INJECTED_HTML = "</script><img src=x onerror=document.title=1><!--"


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync window-size=1280,900"
    for flag in flags.split() + ["no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        yield driver


@pytest.fixture
def load_page(browser):
    def open_page(name):
        browser.get(Path(name).absolute().as_uri())
        return lambda identifier: browser.find_element("id", identifier)

    yield open_page
    assert [entry for entry in browser.get_log("browser") if entry["level"] == "SEVERE"] == []


def click_at(browser, element, x, y):
    """From the element's top left corner."""
    pointer = webdriver.ActionChains(browser)
    pointer.w3c_actions.pointer_action.move_to_location(
        element.rect["x"] + x, element.rect["y"] + y
    ).click()
    pointer.perform()


def test_a_recording_page_zooms_shows_values_and_plays(glottis, corpus, browser, load_page):
    glottis("view", corpus / "bob/one.wav")
    find_element = load_page("one.html")
    click_at(
        browser, find_element("plot"), browser.execute_script("return axis.toPixelX(0.5)"), 635
    )
    assert browser.execute_script("return visibleRange") == pytest.approx([0.35, 0.65])
    click_at(browser, find_element("plot"), 640, 200)
    f1 = float(find_element("readout").text.split("F1 ")[1].split()[0])
    assert f1 == pytest.approx(730, rel=0.05)
    find_element("all").click()
    find_element("play").click()
    WebDriverWait(browser, 5).until(lambda _: find_element("play").text == "Stop")


def test_a_click_selects_a_token_and_audio_is_opt_in(glottis, corpus, browser, load_page):
    glottis("measure", corpus, "-o", "vowels.csv")
    for options in ([], ["--audio"]):
        glottis("view", "vowels.csv", "--force", *options)
        find_element = load_page("vowels.html")
        Select(find_element("speaker")).select_by_visible_text("bob")
        script = (
            "const [f1, f2] = [0, 1].map((k) => getMidpointFrequency(data.tokens[25], k));"
            "return [chart.toPixelX(f2), chart.toPixelY(f1)]"
        )
        click_at(browser, find_element("chart"), *browser.execute_script(script))
        assert (
            find_element("name").text == "AA1 in “hod”"
            and "bob/one.wav" in find_element("about").text
        )
        assert find_element("play").is_displayed() == bool(options)
        assert (Path("vowels.html").stat().st_size > 100000) == bool(options)
    find_element("play").click()


def test_flagged_tokens_sort_first_and_labels_are_escaped(glottis, corpus, browser, load_page):
    _, words, phones = synthesise_interview(1, 2)
    words[3] = (*words[3][:2], INJECTED_HTML)
    phones[7] = (0.92, 0.96, "IY1")
    tiers = [(INJECTED_HTML + " - words", words), (INJECTED_HTML + " - phones", phones)]
    (corpus / "bob/one.TextGrid").write_text(format_textgrid(3.6, tiers))
    glottis("measure", corpus / "bob", "-o", "vowels.csv")
    glottis("view", "vowels.csv")
    find_element = load_page("vowels.html")
    assert (
        find_element("name").text == f"IY1 in “{INJECTED_HTML}”" and browser.title == "vowels.csv"
    )
    assert "no speech" in find_element("list").text.splitlines()[0]
    glottis("view", corpus / "bob/one.wav")
    load_page("one.html")
    assert browser.execute_script("return document.images.length") == 0


def test_r_reads_the_table_with_default_options(glottis, vowel):
    Path("vowel.TextGrid").write_text(
        format_textgrid(
            0.6, [("x", [(0.1, 0.2, "@"), (0.2, 0.3, "=n"), (0.3, 0.4, 'it\'s #1, "a"')])]
        )
    )
    glottis("measure", "vowel.wav", "--tier", "x", "--labels", "*", "-o", "vowels.csv")
    script = 'v <- read.csv("vowels.csv"); cat(v$label, round(mean(v$f1_50), -2), sep="|")'
    assert run_command("Rscript", "-e", script) == '@|=n|it\'s #1, "a"|600'
