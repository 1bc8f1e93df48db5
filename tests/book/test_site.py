"""The built book, as a reader meets it."""

import json
import re
import shutil

import pytest
from browser import CUT_FORMULAS, CUT_OFF, needs_chromium, reading
from miniature import ROOT

from thesislib.book.harvest import harvest
from thesislib.book.links import targets_of
from thesislib.evidence.naming import number_of

pytestmark = [pytest.mark.site, needs_chromium]
SITE = ROOT / "_build/html"
SOURCES = sorted(path for pattern in ("*.md", "*/*.md", "*/*.ipynb") for path in (ROOT / "chapters").glob(pattern))
PAGES = {path.relative_to(ROOT).with_suffix(".html").as_posix(): path for path in SOURCES}
LEDGER = "chapters/reference/ledger.html"
SLIDERS = [page for page, path in PAGES.items() if b'"slider": {' in path.read_bytes()]
EXAMPLES = [page for page, path in PAGES.items() if re.search(rb"```pycon|\.\. autofunction", path.read_bytes())]
VIEWS = pytest.mark.parametrize(("mode", "width"), [("light", 1280), ("dark", 375)])


@pytest.fixture(scope="module")
def reader():
    with reading(SITE) as opened:
        yield opened


@pytest.fixture(scope="module")
def claims():
    return json.loads((SITE / "claims.json").read_text())


def open_page(reader, page, mode, width):
    assert reader.visit(page, width) == []
    reader.page.evaluate("mode => document.documentElement.dataset.theme = mode", mode)
    return reader.page


@pytest.mark.parametrize("page", PAGES)
def test_a_page_renders_alone_and_fits_the_screen(reader, page):
    assert reader.visit(page, 375) == []
    assert reader.overflow() <= 0
    assert reader.page.evaluate(CUT_FORMULAS) == []
    assert reader.cut_off_on_a_desktop() == []
    assert reader.page.locator("article img:not([alt]), article img[alt^='../']").count() == 0


@VIEWS
def test_the_ledger_filters_by_chapter_level_and_verdict(reader, claims, mode, width):
    page = open_page(reader, LEDGER, mode, width)
    rows = page.locator(".filterable tbody tr:visible")
    assert rows.count() == len(claims) == 101
    page.select_option("[name=chapter]", "5")
    assert rows.count() == sum(claim["chapter"] == 5 for claim in claims)
    page.select_option("[name=verdict]", "repaired")
    assert rows.count() == sum(claim["chapter"] == 5 and claim["verdict"] == "repaired" for claim in claims) > 0
    page.select_option("[name=verdict]", "")
    page.select_option("[name=level]", "proved")
    assert rows.count() == sum(claim["chapter"] == 5 and claim["level"] == "proved" for claim in claims) > 0


@VIEWS
def test_the_graph_leads_to_a_box_its_badge_to_coq_and_a_name_to_its_definition(reader, mode, width):
    page = open_page(reader, "chapters/05-model-based-offline/index.html", mode, width)
    page.locator(".dependencies a[*|href$='#shi-thm-8']").click()
    page.wait_for_url("**#shi-thm-8")
    page.locator("#shi-thm-8 .status a").first.click()
    page.wait_for_url("**#check-shi-thm-8-*")
    assert "Theorem 8" in page.locator(".evidence-fold[open]:has(:target)").inner_text()
    page.locator(":target .coq a", has_text="range").first.click()
    page.wait_for_url("**/definitions.html#coq-Finite.range")


def test_a_box_and_the_ledger_lead_to_a_legible_graph_of_all_that_it_rests_on(reader, claims):
    by_label = {claim["claim"]: claim for claim in claims}
    needed = ["shi-thm-10"]
    for label in needed:
        needed += [other for other in by_label[label]["uses"] if other not in needed]
    assert open_page(reader, LEDGER, "light", 1280).locator("a[href$='#graph-shi-thm-10']").count() == 1
    page = open_page(reader, by_label["shi-thm-10"]["page"] + ".html", "light", 375)
    page.locator(".status a[href$='#graph-shi-thm-10']").first.click()
    graph = page.locator(".foundations:target svg")
    graph.wait_for()
    labels, shapes = graph.locator(".node > title").all_text_contents(), graph.locator(".node path").all()
    fills = [(label, shape.get_attribute("fill")) for label, shape in zip(labels, shapes, strict=True)]
    assert set(needed) <= dict(fills).keys() and len(needed) > 3
    false = {fill for label, fill in fills if by_label.get(label, {}).get("verdict") == "repaired"}
    assert len(false) == 1 and all(by_label[label]["verdict"] == "repaired" for label, fill in fills if fill in false)
    sizes = "texts => texts.map(text => text.getAttribute('font-size') * text.getScreenCTM().a)"
    assert min(page.locator(".dependencies text").evaluate_all(sizes)) >= 11


def test_the_ledger_leads_to_an_erratum_and_that_to_its_computation(reader):
    page = open_page(reader, LEDGER, "light", 1280)
    page.locator("a[href$='#erratum-yw-prop-2-proviso']").click()
    page.wait_for_url("**/errata.html#*")
    assert "Yang and Wang" in page.locator("section:has(> h2):has(:target) > h2").inner_text()
    page.locator(".erratum:target a", has_text="The computation").click()
    assert "Computed" in page.locator(".evidence:target").text_content()


def test_a_proof_leads_to_the_statement_that_it_uses(reader):
    page = open_page(reader, "chapters/03-online-q-learning/index.html", "light", 1280)
    page.locator("summary", has_text="Evidence for Theorem 1").click()
    page.locator(".coq-statement a", has_text="Proposition 3.F").click()
    page.wait_for_url("**/settling.html#book-3-f")


def test_every_statement_has_a_box_with_a_badge(reader, claims):
    for claim in claims:
        html = (SITE / f"{claim['page']}.html").read_text()
        box = html[html.index(f'id="{claim["claim"]}"') :]
        assert f'href="#check-{claim["claim"]}' in box or f".html#check-{claim['claim']}" in box


@VIEWS
def test_the_sliders_change_their_figures(reader, mode, width):
    assert len(SLIDERS) >= 2
    for path in SLIDERS:
        figure = open_page(reader, path, mode, width).locator("figure:has(.slider)").first
        shown = []
        for key in ("Home", "End"):
            figure.locator("input").press(key)
            shown.append((figure.locator("img").get_attribute("src"), figure.locator("output").inner_text()))
        assert all(first != last for first, last in zip(*shown))


def test_a_slider_agrees_with_its_picture_after_back(reader):
    page = open_page(reader, SLIDERS[0], "light", 1280)
    slider = page.locator(".slider").first
    slider.locator("input").press("End")
    page.goto(reader.address + "chapters/intro.html")
    page.go_back()
    page.wait_for_function(
        """slider => JSON.parse(slider.dataset.frames)[slider.querySelector("input").value].value
             == slider.querySelector("output").value""",
        arg=slider.element_handle(),
        timeout=10_000,
    )


def test_the_ledgers_filters_live_in_the_address(reader, claims):
    page = open_page(reader, LEDGER + "?chapter=6&level=none-such", "light", 1280)
    page.select_option("[name=verdict]", "repaired")
    page.locator(".filterable tbody tr:visible a").first.click()
    page.wait_for_url("**/06-*/*")
    page.go_back()
    assert "chapter=6" in page.url and "verdict=repaired" in page.url
    wanted = sum(claim["chapter"] == 6 and claim["verdict"] == "repaired" for claim in claims)
    assert page.locator(".filterable tbody tr:visible").count() == wanted > 0


def test_a_phone_shows_each_row_of_the_ledger_whole(reader):
    page = open_page(reader, LEDGER, "light", 375)
    edges = page.locator(".ledger td").evaluate_all("cells => cells.map(cell => cell.getBoundingClientRect().right)")
    assert max(edges) <= 375


def test_each_printed_name_is_the_first_hit_for_itself(reader):
    found = harvest(ROOT)
    names = {next(iter(target.roles)): label for label, target in targets_of(found, ROOT).items() if number_of(label)}
    assert {"Theorem 10", "Lemma 33", "Algorithm 9", "Figure 5.1", "(5.40)"} <= names.keys()
    reader.visit("search.html")
    first = "names => names.map(name => Search._performSearch(...Search._parseQuery(name)).pop()?.[2])"
    anchors = dict(zip(names, reader.page.evaluate(first, list(names))))
    assert {name: at for name, at in anchors.items() if not re.search(f"{names[name]}r?$", at or "")} == {}


@pytest.mark.parametrize(("query", "words"), [("(5.40)", "Equation (5.40)"), ("Freedman martingale", "Freedman")])
def test_search_gives_excerpts_with_typeset_maths_even_from_disk(reader, query, words):
    page = reader.page
    page.goto(f"{(SITE / 'search.html').as_uri()}?q={query}")
    page.wait_for_selector("ul.search p.context mjx-container")
    page.wait_for_function("!document.querySelector('ul.search').textContent.includes('\\\\')", timeout=20_000)
    assert words in page.locator("ul.search").inner_text()


@pytest.mark.parametrize("from_disk", [False, True])
def test_the_notebook_button_saves_the_notebook(reader, from_disk):
    name = "chapters/02-models/standard"
    reader.page.set_viewport_size({"width": 1280, "height": 900})
    reader.page.goto((f"{SITE.as_uri()}/" if from_disk else reader.address) + f"{name}.html")
    reader.page.locator(".dropdown-download-buttons > button").click()
    with reader.page.expect_download() as saved:
        reader.page.locator(".btn-download-source-button").click()
    assert saved.value.suggested_filename == "standard.ipynb"
    assert saved.value.path().read_bytes() == (ROOT / f"{name}.ipynb").read_bytes()


def test_formulas_are_broken_for_a_phone_and_joined_when_it_turns(reader):
    page = open_page(reader, "chapters/03-online-q-learning/regret.html", "light", 375)
    broken = "document.querySelectorAll('div.math mjx-linestack').length"
    narrow = page.evaluate(broken)
    assert narrow > 0
    page.set_viewport_size({"width": 800, "height": 375})
    page.wait_for_function(f"{broken} < {narrow}")


def test_a_tap_enlarges_a_figure(reader):
    page = open_page(reader, "chapters/03-online-q-learning/experiments.html", "light", 375)
    image = page.locator("figure img").first
    image.click()
    assert image.bounding_box()["width"] > 600 and reader.overflow() <= 0
    page.locator("figure button").first.click()
    assert image.bounding_box()["width"] < 375


def test_print_is_dark_on_light_and_cuts_nothing_off(reader):
    page = open_page(reader, "chapters/03-online-q-learning/regret.html", "dark", 700)  # the width of A4's text
    page.evaluate("addEventListener('beforeprint', () => (window.ink = getComputedStyle(document.body).color))")
    page.pdf(page_ranges="1")
    assert max(map(int, re.findall(r"\d+", page.evaluate("ink")))) < 80
    assert page.evaluate("document.documentElement.dataset.theme") == "dark"
    page.emulate_media(media="print")
    cut_off = page.evaluate(CUT_OFF.replace(":is(", ":is(pre, "))
    page.emulate_media(media="null")
    assert cut_off == []


@pytest.mark.parametrize("path", EXAMPLES)
def test_each_example_runs_as_its_copy_button_gives_it(reader, path, tmp_path, monkeypatch):
    blocks = ".highlight:has(.gp:text-is('>>>'))"
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    page = open_page(reader, path, "light", 1280)
    assert page.locator(blocks).count()
    for block in page.locator(blocks).all():
        block.locator(".copybtn").dispatch_event("click")
        exec(page.evaluate("navigator.clipboard.readText()"), {"__name__": "pasted"})


def test_a_table_too_wide_for_a_phone_scrolls_and_shows_it(reader):
    page = open_page(reader, "chapters/reference/performance.html", "light", 375)
    page.screenshot()  # the fade starts with the first frame
    frames = page.locator(".pst-scrollable-table-container").evaluate_all(
        "all => all.map(box => [box.scrollWidth > box.clientWidth, getComputedStyle(box).maskImage != 'none'])"
    )
    assert [True, True] in frames and all(wide == faded for wide, faded in frames)


def test_a_tap_on_a_section_closes_the_contents(reader):
    page = open_page(reader, "chapters/02-models/standard.html", "light", 375)
    page.locator(".secondary-toggle:visible").click()
    page.locator("dialog[open] a").last.click()
    assert page.locator("dialog[open]").count() == 0 and "#" in page.url


def test_the_sites_address_leads_to_the_front_page(reader):
    reader.page.goto(reader.address)
    reader.page.wait_for_url(reader.address + "chapters/intro.html")


def test_the_menu_opens_on_a_phone(reader):
    page = open_page(reader, "chapters/intro.html", "light", 375)
    page.locator(".primary-toggle:visible").click()
    page.locator(".bd-sidenav a:visible", has_text="Errata").click()
    page.wait_for_url("**/errata.html")
