"""Saves figures as docs/how-to/make-a-figure.md says, and opens the files."""

import base64
import re
import struct
import zlib
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.driving import drop, query, settle, upload
from tests.browser.finger import PHONE, in_view, stroke
from tests.support.synthetic_spectra import mixed, to_csv

SVG = "{http://www.w3.org/2000/svg}"
CLASSES = [f"kind {letter}" for letter in "ABCDEFGHIJKLMNO"]
_PIXELS = """async (png) => {
  const image = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (each) => each.charCodeAt(0))]));
  const pen = new OffscreenCanvas(image.width, image.height).getContext('2d');
  pen.drawImage(image, 0, 0);
  const {data} = pen.getImageData(0, 0, image.width, image.height);
  return [image.width, btoa(Array.from(data, (byte) => String.fromCharCode(byte)).join(''))];
}"""
_TEXT_OUTSIDE = """(svg) => {
  document.body.innerHTML = svg;
  const inside = (a, b) =>
    a.left >= b.left - 1 && a.right <= b.right + 1 && a.top >= b.top - 1 && a.bottom <= b.bottom + 1;
  const box = (element) => element.getBoundingClientRect();
  return [...document.querySelectorAll('text')]
    .filter((text) => text.textContent && !inside(box(text), box(document.querySelector('svg'))))
    .map((text) => text.textContent);
}"""


@pytest.fixture
def powders(visit, address):
    return settle(visit(f"{address}/?data=example-powders", 1366, 650, color_scheme="dark"))


def preview(page, title):
    page.get_by_label(f"Save {title}", exact=True).click()
    page.locator(".proof[aria-busy=false]").wait_for()


def saved(page, kind):
    with page.expect_download() as download:
        page.get_by_role("button", name=f"Save {kind}").click()
    return download.value.path().read_bytes()


def texts(svg):
    return [text for each in ElementTree.fromstring(svg).iter(f"{SVG}text") if (text := "".join(each.itertext()))]


def chunks(png):
    """A PNG file's chunks by type. Every checksum must be right."""
    found, at = {}, 8
    while at < len(png):
        (length,) = struct.unpack_from(">I", png, at)
        body = png[at + 4 : at + 8 + length]
        assert zlib.crc32(body) == struct.unpack_from(">I", png, at + 8 + length)[0]
        found.setdefault(body[:4].decode(), []).append(body[4:])
        at += 12 + length
    return found


def pixels(page, png):
    width, data = page.evaluate(_PIXELS, base64.b64encode(png).decode())
    return np.frombuffer(base64.b64decode(data), np.uint8).reshape(-1, width, 4)


def cut_off(page, svg):
    """The texts that reach beyond the edge of the figure."""
    return page.context.new_page().evaluate(_TEXT_OUTSIDE, svg.decode())


def test_one_click_saves_a_png_of_a_single_column_that_states_its_resolution(powders):
    preview(powders, "Scores")
    found = chunks(saved(powders, "PNG"))
    assert struct.unpack(">I", found["IHDR"][0][:4])[0] == round(85 / 25.4 * 600)
    assert found["pHYs"] == [struct.pack(">IIB", 23622, 23622, 1)]
    expect(powders.get_by_role("dialog")).to_have_count(0)

    preview(powders, "Scores")
    powders.get_by_label("PNG resolution").select_option("150")
    image = pixels(powders, saved(powders, "PNG"))
    assert image.shape[1] == 502
    assert (image == 255).all(axis=2).mean() > 0.8  # white and opaque, although the theme is dark
    assert image[..., :3].max(axis=2).min() < 40  # with black ink


def test_the_key_has_all_of_fifteen_classes_in_a_short_window(visit, address, tmp_path):
    spectra = mixed(n=60)
    page = settle(visit(address, 1366, 650))
    labels = np.array(CLASSES * 4, dtype=object)
    upload(page, to_csv(replace(spectra, metadata={"kind": labels}), tmp_path / "kinds.csv"))
    page.wait_for_url("**data=*")
    for title in ("Scores", "Spectra"):
        preview(settle(page), title)
        svg = saved(page, "SVG")
        assert set(CLASSES) <= set(texts(svg))
        assert cut_off(page, svg) == []


def test_an_svg_has_the_width_and_the_font_size_that_were_asked_for_and_no_hints(powders):
    preview(powders, "Scree plot")
    expect(powders.get_by_role("group", name="Preview")).to_contain_text("suggested")
    powders.get_by_label("Width (mm)").fill("120")
    powders.get_by_label("Font size (pt)").fill("9")
    svg = saved(powders, "SVG")
    root = ElementTree.fromstring(svg)
    assert root.get("width") == "120mm"
    points_per_unit = 120 / 25.4 * 72 / float(root.get("viewBox").split()[2])
    (title,) = (each for each in root.iter(f"{SVG}text") if each.text == "Component")
    assert float(re.search(r"font-size: ([\d.]+)px", title.get("style"))[1]) * points_per_unit == pytest.approx(9, 0.01)
    assert not [text for text in texts(svg) if "suggested" in text]

    preview(powders, "Scores")
    expect(powders.get_by_label("Width (mm)")).to_have_value("120")
    powders.get_by_label("Width (mm)").fill("5")
    powders.get_by_role("button", name="Save PNG").click()
    expect(powders.get_by_role("dialog").get_by_role("status")).to_have_text("Width (mm): enter 40 to 400.")


def test_titles_and_colours_reach_the_file_the_page_and_the_link(powders):
    preview(powders, "Spectra")
    powders.get_by_label("Starch", exact=True).fill("#112233")
    powders.get_by_label("Title for Wavelength (nm)").fill("<b>λ</b> / nm")
    svg = saved(powders, "SVG")
    assert "<b>λ</b> / nm" in texts(svg)
    assert b"rgb(17, 34, 51)" in svg
    assert {"titles", "colours"} <= query(powders).keys()

    powders.reload()
    expect(settle(powders).locator("#loadings-graph .xtitle")).to_have_text("<b>λ</b> / nm")
    assert powders.locator("#scores-graph .scatterlayer .point[style*='rgb(17, 34, 51)']").count() > 10
    preview(powders, "Loadings")
    powders.get_by_label("Title for Wavelength (nm)").fill("")
    assert "Wavelength (nm)" in texts(saved(powders, "SVG"))
    assert "titles" not in query(powders)


def test_class_means_stacked_loadings_and_scores_make_one_lettered_figure(powders):
    preview(powders, "Scores")
    powders.get_by_label("Draw Spectra").select_option(label="Means ± SD")
    powders.get_by_label("Draw Loadings").select_option(label="Stacked")
    powders.get_by_role("button", name="Double column").click()
    svg = saved(powders, "SVG")
    words = texts(svg)
    assert [word for word in words if re.fullmatch(r"\(.\)", word)] == ["(a)", "(b)", "(c)"]
    assert words.index("(a)") < words.index("Absorbance") < words.index("(b)") < words.index("PC2")
    assert words.count("Starch") == 1
    assert svg.count(b'class="js-fill"') == 4  # a band for each powder
    assert b'class="subplot xy2"' in svg
    assert cut_off(powders, svg) == []


def test_a_figure_has_the_key_that_the_page_leaves_to_its_neighbours_and_no_handles(visit, address):
    page = settle(visit(f"{address}/?data=example-titration&colour=pH&find-groups=ward&groups=2"))
    preview(page, "Spectra")
    page.get_by_role("dialog").get_by_role("checkbox", name="Groups").check()
    with page.expect_download() as download:
        words = texts(saved(page, "SVG"))
    assert {"pH", "Group 1", "Group 2"} <= set(words)
    assert not [word for word in words if "↕" in word]
    assert download.value.suggested_filename == "Titration-of-a-dye-figure.svg"

    page.goto(f"{address}/quantify/species?data=example-titration&selected=5")
    preview(settle(page), "Its parts")
    assert {"Species 1", "Species 2", "Species 3"} <= set(texts(saved(page, "SVG")))


def test_a_score_matrix_has_upright_numbers_and_whole_percentages_in_one_column(visit, address):
    page = settle(visit(f"{address}/diagnose/structure?data=example-powders"))
    preview(page, "Score matrix")
    root = ElementTree.fromstring(saved(page, "SVG"))
    ticks = [each[0] for each in root.iter(f"{SVG}g") if re.fullmatch(r"x\d*tick", each.get("class", ""))]
    assert len(ticks) >= 4
    assert not [tick for tick in ticks if "rotate" in tick.get("transform")]
    assert "%)" not in [line.text for line in root.iter(f"{SVG}tspan")]


def test_a_3d_plot_is_saved_at_the_angle_that_a_finger_turned_it_to(visit, address):
    page = settle(visit(f"{address}/?data=example-powders&axes=1,2,3", **PHONE))

    def picture():
        preview(page, "Scores")
        page.get_by_label("PNG resolution").select_option("150")
        return pixels(page, saved(page, "PNG")).astype(int)

    before = picture()
    assert np.array_equal(before, picture())
    left, top, right, bottom = in_view(page, "#scores-graph .gl-container canvas")
    middle = np.array([left + right, top + bottom]) / 2
    stroke(page, middle, np.add(middle, [80, 0]))
    assert (np.abs(picture() - before).max(axis=2) > 50).mean() > 0.01


def test_save_on_the_scree_table_gives_the_table(visit, address):
    page = settle(visit(f"{address}/?data=example-powders&scree=table"))
    with page.expect_download() as download:
        page.get_by_label("Save Scree plot").click()
    assert download.value.path().read_text(encoding="utf-8-sig").startswith("Component,Variance,Standard deviation")


def test_a_lessons_plot_is_saved_with_its_marks_and_its_key(visit, address):
    page = settle(visit(f"{address}/learn/mahalanobis"))
    page.locator("#lesson figure [data-save-figure]").first.click()
    assert {"unknown", "3σ", "same Mahalanobis distance"} <= set(texts(saved(page, "SVG")))


def test_a_double_click_stays_out_of_the_dialog_and_a_title_that_is_lost_says_so(powders):
    powders.evaluate("clicks = 0; document.addEventListener('click', () => clicks++)")
    powders.get_by_label("Save Spectra", exact=True).dblclick()
    powders.locator(".proof[aria-busy=false]").wait_for()
    assert powders.evaluate("clicks") == 1

    powders.context.set_offline(True)
    powders.get_by_label("Title for Absorbance").fill("A")
    powders.keyboard.press("Enter")
    expect(powders.get_by_role("dialog").get_by_role("status")).to_contain_text("didn't reach the server")
    expect(powders.get_by_label("Title for Absorbance")).to_have_value("Absorbance")


def test_escape_and_back_close_the_preview_and_keep_the_selection(visit, address):
    page = settle(visit(f"{address}/?data=example-powders&selected=3"))
    preview(page, "Scores")
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert query(settle(page))["selected"] == "3"
    preview(page, "Scores")
    page.get_by_label("Starch", exact=True).fill("#112233")
    page.wait_for_url("**colours=*")
    page.go_back()
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert "colours" not in query(settle(page))


def test_the_dialog_closes_when_other_spectra_are_dropped(powders, tmp_path):
    preview(powders, "Scores")
    drop(powders, ".figure-dialog", "other.csv", to_csv(mixed(), tmp_path / "other.csv").read_text(encoding="utf-8"))
    expect(powders.locator(".figure-dialog")).to_have_count(0)
