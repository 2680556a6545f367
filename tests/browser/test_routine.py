"""Follows docs/how-to/routine-use.md."""

import re
from datetime import date

import pytest
from playwright.sync_api import expect

from tests.browser.driving import drop, press, query, settle, upload
from tests.components.pages.test_routine import mixtures, one
from tests.support.live_server import running
from tests.support.synthetic_spectra import to_csv


@pytest.fixture
def own_address(tmp_path):
    """The models that other tests save would be offered too."""
    with running(tmp_path / "store") as address:
        yield address


def test_a_calibration_is_saved_and_one_spectrum_gets_a_record_of_one_page(visit, own_address, tmp_path):
    page = settle(visit(own_address, color_scheme="dark"))
    upload(page, to_csv(mixtures(40, 0), tmp_path / "syrups.csv"))
    page.wait_for_url("**data=*")
    page.goto(f"{own_address}/quantify?data={query(page)['data']}&response=sugar")
    settle(page).locator("#calibration-save button").dblclick()
    expect(page.locator("#calibration-save")).to_have_text("Saved: predict with it")

    press(page, "Spectral PCA", "link")
    expect(page.locator("#saved-models li")).to_have_count(1)
    upload(page, to_csv(one([0.7, 0.5, 0.6]), tmp_path / "drum 7.csv"))
    expect(page.locator(".record h1")).to_have_text(re.compile(r"(6\.9|7\.0)\d+ ± 0\.\d+"))
    expect(page.locator("#routine-facts")).to_contain_text(re.compile(rf"Date.*{date.today().year}.*Filedrum 7\.csv"))
    for paper in ("A4", "Letter"):
        assert re.findall(rb"/Count (\d+)", page.pdf(format=paper)) == [b"1"]

    dates = page.locator("#routine-facts time").all_inner_texts()
    assert [bool(re.match(r"\d+ [A-Z][a-z]+ \d{4}.* \d\d:\d\d", text)) for text in dates] == [True, True]

    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Next spectrum").click()
    chooser.value.set_files({"name": "minutes.txt", "mimeType": "text/plain", "buffer": b"Nothing was decided."})
    expect(page.get_by_role("heading", name="No answer")).to_be_visible()
    expect(page.locator(".record")).to_be_hidden()

    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a file").click()
    chooser.value.set_files(to_csv(one([1.3, 0.7, 0.7]), tmp_path / "drum 8.csv"))
    expect(page.locator(".record .caution")).to_contain_text("Beyond the calibrated range")
    expect(page.locator(".record")).to_be_visible()
    drop(page, ".top-bar", "many.csv", (tmp_path / "syrups.csv").read_text(encoding="utf-8"))
    expect(page.locator("#routine-facts")).to_contain_text("many.csv")
    page.go_back()
    expect(page.locator("#routine-facts")).to_contain_text("drum 8.csv")
    page.go_back()
    expect(page.locator("#routine-facts")).to_contain_text("drum 7.csv")
    press(page, "Details", "link")
    expect(page.locator("#prediction-table")).to_contain_text("±")
    upload(page, {"name": "minutes.txt", "mimeType": "text/plain", "buffer": b"Nothing was decided."})
    expect(page.locator("#messages")).to_contain_text("still those of the earlier unknowns")
