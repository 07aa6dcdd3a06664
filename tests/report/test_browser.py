"""The report in a real Chromium, opened from disk."""

import shutil
from contextlib import contextmanager

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright
from report.support import AWKWARD, awkward_lesson, flagship

from clusterreel.output.manifest import Manifest
from clusterreel.render.report import gallery_html
from clusterreel.render.report.playback import Playback

PHONE, DESK = 390, 1280


@pytest.fixture(scope="module")
def lesson():
    return awkward_lesson(size=(320, 180), fps=5)


@pytest.fixture(scope="module")
def site(tmp_path_factory, lesson):
    root = tmp_path_factory.mktemp("site")
    lesson.save(root / "film", jobs=1)
    flagship("Ckmeans").save(root / "stills", formats=["html"])
    blurbs = {name: Manifest.read(root / name).blurb for name in ("film", "stills")}
    (root / "index.html").write_text(gallery_html(root, blurbs), "utf-8")
    return root


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser, site):
    """Open a page, and fail if it logs an error or asks for anything outside its folder."""

    @contextmanager
    def opened(name="film/report.html", width=DESK, **options):
        size, faults = {"width": width, "height": 800}, []
        with browser.new_context(viewport=size, offline=True, **options) as context:
            page = context.new_page()
            inside = (site.as_uri(), "data:")
            page.on("request", lambda r: r.url.startswith(inside) or faults.append(r.url))
            page.on("console", lambda message: faults.append(message.text))
            page.on("pageerror", lambda error: faults.append(error.message))
            page.goto((site / name).as_uri())
            yield page
        assert not faults

    return opened


def frame_shown(page, film):
    page.wait_for_function("video.readyState >= 2 && !video.seeking")
    return int(page.evaluate("video.currentTime") * film.fps)


@pytest.mark.parametrize("name", ["film/report.html", "stills/report.html", "index.html"])
@pytest.mark.parametrize(("width", "scheme"), [(PHONE, "dark"), (DESK, "light")])
def test_pages_fit_and_are_accessible(visit, name, width, scheme):
    with visit(name, width, color_scheme=scheme) as page:
        page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        violations = Axe().run(page).response["violations"]
        assert not [(v["id"], v["nodes"][0]["html"]) for v in violations]
        page.wait_for_function("[...document.images].every(image => image.naturalWidth)")


def test_chart_text_is_legible_and_inside_its_card_on_a_phone(visit):
    with visit(width=PHONE) as page:
        boxes = page.locator("svg text").evaluate_all(
            "all => all.map(t => [t, t.closest('.card')].map(e => e.getBoundingClientRect()))"
        )
    assert len(boxes) > 30
    for text, card in boxes:
        assert text["height"] >= 12
        assert card["left"] <= text["left"] and text["right"] <= card["right"]


def test_keys_and_buttons_move_one_step(visit, lesson):
    film = lesson.film
    stops = sorted({rest.frame for rest in (*film.timeline.stops, *film.timeline.pauses)})
    with visit() as page:
        page.get_by_role("button", name="Next step").click()
        assert frame_shown(page, film) == stops[0]
        page.keyboard.press("ArrowRight")
        assert frame_shown(page, film) == stops[1]
        page.locator("video").focus()
        page.keyboard.press("PageDown")
        page.keyboard.press("ArrowRight")
        assert frame_shown(page, film) == stops[3]
        page.keyboard.press("ArrowLeft")
        page.get_by_role("button", name="Previous step").click()
        assert frame_shown(page, film) == stops[1]
        assert page.evaluate("video.paused")
        expect(page.locator("#step")).to_have_text(Playback(film).stops()[1].text)
        page.locator("video").hover()
        assert page.evaluate("video.controls")


def test_chapters_the_transcript_and_charts_seek(visit, lesson):
    film = lesson.film
    frames = {stop.step: stop.frame for stop in film.timeline.stops}
    with visit() as page:
        page.locator(".chapters a").last.click()
        assert frame_shown(page, film) == film.timeline.chapters[-1].start
        page.get_by_text("Transcript", exact=True).click()
        page.locator(".transcript a").nth(2).click()
        assert frame_shown(page, film) == film.timeline.captions[2].start
        steps = film.section.charts[0].steps
        page.locator("#steps .target").nth(1).click()
        assert frame_shown(page, film) == frames[steps[1]]
        page.locator("#steps .plot > svg").first.focus()
        page.keyboard.press("ArrowRight")
        assert frame_shown(page, film) == frames[steps[2]]


def test_the_video_follows_a_reader_who_seeks_from_far_down(visit):
    with visit(width=PHONE) as page:
        page.locator("#steps .target[data-time]").last.click()
        expect(page.locator("video")).to_be_in_viewport(ratio=0.95)
        page.get_by_role("button", name="Close the small player").click()
        expect(page.locator("video")).not_to_be_in_viewport()


def test_captions_show_from_disk(visit, lesson):
    caption = next(span for span in lesson.film.timeline.captions if AWKWARD in span.text)
    with visit() as page:
        page.get_by_role("button", name="Captions").click()
        page.evaluate(f"video.currentTime = {(caption.start + 1.5) / lesson.film.fps}")
        page.wait_for_function("video.textTracks[0].activeCues?.length")
        assert page.evaluate("video.textTracks[0].mode") == "showing"
        said = page.evaluate("video.textTracks[0].activeCues[0].getCueAsHTML().textContent")
        assert said.split() == caption.text.split()


def test_it_reads_without_javascript(visit):
    with visit(java_script_enabled=False) as page:
        for part in (".headline", "video", ".chart svg", "#clusters table", "math", "code"):
            expect(page.locator(part).first).to_be_visible()
        expect(page.get_by_role("button")).to_have_count(0)
        assert page.locator(".chapters a").last.get_attribute("href").startswith("video.mp4#t=")


def test_the_theme_can_be_switched_and_prints_light(visit):
    white, dark = "rgb(255, 255, 255)", "rgb(13, 17, 23)"
    with visit(color_scheme="light") as page:
        expect(page.locator("body")).to_have_css("background-color", white)
        page.get_by_role("button", name="Light or dark").click()
        expect(page.locator("body")).to_have_css("background-color", dark)
        page.emulate_media(media="print")
        expect(page.locator("body")).to_have_css("background-color", white)
        expect(page.locator("img")).to_be_visible()
        expect(page.locator("video")).to_be_hidden()


def test_names_appear_literally(visit):
    with visit() as page:
        assert page.title().startswith(AWKWARD)
        expect(page.locator("h1")).to_have_text(AWKWARD)
        for part in ("thead th", ".counts thead th", ".chip", "h4", ".notes li", ".transcript li"):
            assert any(AWKWARD in text for text in page.locator(part).all_text_contents()), part
        assert AWKWARD in page.locator("code").text_content()
        expect(page.locator("b", has_text='a & "b"')).to_have_count(0)
    with visit("index.html") as page:
        expect(page.locator("article").first).to_contain_text("found 3 clusters in 90 points")
        page.get_by_role("link", name=AWKWARD).click()
        expect(page.locator("h1")).to_have_text(AWKWARD)
