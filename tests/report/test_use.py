"""The report under real clicks and keys, in Chromium and in Firefox."""

import shutil

import pytest
from report import browsers
from report.support import awkward_table

import clusterreel as cr
from clusterreel.render.report import gallery_html
from clusterreel.render.report.page import report_html

PHONE, DESK = (390, 700), (1280, 800)
NAMES = ["Occasional weekend bargain hunters", "Loyal", "Großkundenbetreuungsabteilung"]


@pytest.fixture(scope="module")
def lesson():
    run = cr.KMeans(k=3, init="random", seed=2).record(awkward_table(), truth="kind")
    return cr.Lesson(run, size=(320, 180), fps=10, duration=30, cluster_names=NAMES)


@pytest.fixture(scope="module")
def site(tmp_path_factory, lesson):
    root = tmp_path_factory.mktemp("site")
    lesson.save(root / "film", jobs=1)
    (root / "index.html").write_text(gallery_html(root, {"film": lesson.blurb()}), "utf-8")
    comparison = cr.compare(["kmeans", "dbscan"], "moons", n=40)
    for name, run in ("dbscan", cr.DBSCAN().record("moons", n=60)), ("compared", comparison):
        (root / name).mkdir()
        shutil.copy(root / "film/video.mp4", root / name)  # only their layout is tested
        page = report_html(cr.Lesson(run).film, "", ["result.json", "video.mp4"])
        (root / name / "report.html").write_text(page, "utf-8")
    return root


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def tab(request, tmp_path_factory):
    with getattr(browsers, request.param)(tmp_path_factory.mktemp("profile")) as tab:
        yield tab


@pytest.fixture
def visit(tab, site):
    def opened(name="film", size=DESK, root=None):
        tab.resize(*size)
        tab.goto(f"{root or site.as_uri()}/{name}/report.html")
        tab.until("video.readyState && document.fonts.status == 'loaded'")

    return opened


@pytest.fixture
def stops(lesson):
    timeline = lesson.film.timeline
    return sorted({rest.frame for rest in (*timeline.stops, *timeline.pauses)})


def rests_at(tab, frame):
    tab.until(f"video.paused && !video.seeking && Math.floor(video.currentTime * 10) == {frame}")


def click_own_button(tab, from_edge):
    """A button in the video's bar, this far from its left edge or, if negative, its right."""
    tab.js("video.scrollIntoView({block: 'center'})")
    box = tab.box("video")
    x = box["left" if from_edge > 0 else "right"] + from_edge
    y = box["bottom"] - (48 if isinstance(tab, browsers.Chromium) else 20)
    tab.move_to(x + 2, y)
    tab.click_at(x, y)


def test_keys_step_after_a_click_on_the_videos_own_play_button(tab, visit, stops):
    visit()
    tab.js("video.playbackRate = 0.0625")  # so that it stays short of the first step
    click_own_button(tab, 24)
    tab.until("!video.paused && video.currentTime")
    for key, stop in ("ArrowRight", 0), ("PageDown", 1), ("ArrowLeft", 0):
        tab.press(key)
        rests_at(tab, stops[stop])


def test_keys_step_in_full_screen(tab, visit, stops):
    visit()
    tab.js("void video.addEventListener('fullscreenchange', () => (window.isFull = true))")
    click_own_button(tab, -72 if isinstance(tab, browsers.Chromium) else -22)
    tab.until("window.isFull")
    for key, stop in ("ArrowRight", 0), ("PageDown", 1), ("ArrowLeft", 0):
        tab.press(key)
        rests_at(tab, stops[stop])
    tab.js("void document.exitFullscreen()")
    tab.until("!document.fullscreenElement")


def test_the_chart_the_keys_and_the_readout_move_together(tab, visit, lesson, stops):
    visit()
    frames = {stop.step: stop.frame for stop in lesson.film.timeline.stops}
    chart = lesson.film.section.charts[1]  # it has every other step
    tab.click("#steps .chart:nth-child(2) .target rect")
    rests_at(tab, frame := frames[chart.steps[0]])
    tab.until(f"one('#step').value == 'Round {chart.x[0]:g}: assign'")
    tab.press("ArrowLeft")
    rests_at(tab, stops[stops.index(frame) - 1])
    tab.until("one('#step').value.endsWith('move') && !one('#steps .chart:nth-child(2) .playing')")
    tab.until("one('#steps .chart output').value == one('#steps .chart .playing').textContent")
    tab.click("#k .target rect")
    tab.press("ArrowRight")
    rests_at(tab, frame)


def test_a_chapter_opens_on_a_caption_that_nothing_covers(tab, visit, lesson):
    visit()
    tab.click(".chapters a:nth-child(2)")
    tab.until("video.currentTime && !video.seeking")
    now = lesson.film.timeline.at(int(tab.js("video.currentTime") * 10))
    assert (now.chapter, now.caption_alpha) == (1, 1)
    assert not tab.js("video.controls")
    box = tab.box("video")
    tab.move_to(box["x"] + 50, box["bottom"] - 100)
    tab.until("video.controls")


def test_a_server_without_ranges_can_seek_or_the_page_says_why_not(tab, visit, site, stops):
    with browsers.served(site) as address:
        visit(root=address)
        for _ in range(3):
            tab.press("ArrowRight")
        rests_at(tab, stops[2])
        assert tab.js("one('#trouble').textContent") == ""
        visit(root=f"{address}/once")
        tab.press("ArrowRight")
        # Firefox can seek in a file once it has all of it.
        tab.until("video.currentTime || one('#trouble').textContent.includes('could not')")


def test_next_step_stays_under_the_finger(tab, visit, stops):
    visit(size=PHONE)
    tab.click("#next")
    box = tab.box("#next")
    for frame in stops[1:]:
        tab.click_at(box["x"] + 20, box["y"] + 10)
        rests_at(tab, frame)
        assert tab.box("#next") == box


def test_a_tap_leaves_a_chart_as_it_was(tab, visit):
    visit("dbscan", PHONE)
    tab.js("one('#steps .chart').scrollIntoView()")
    sizes = "all('#steps .chart, #steps h3').map((each) => [each.clientWidth, each.clientHeight])"
    before = tab.js(sizes)
    tab.click_at(250, tab.box("#steps .plot")["y"] + 100)
    tab.until("one('#steps .chart output').value")
    assert tab.js(sizes) == before
    assert tab.js("document.documentElement.scrollWidth <= innerWidth")


def test_the_small_player_covers_no_focused_control(tab, visit):
    visit(size=PHONE)
    tab.click("#steps .target rect")
    tab.until("player.matches('.docked')")
    for _ in range(8):
        tab.press("Tab")
        tab.until(
            "(([a, b]) => a.bottom <= b.top || a.top >= b.bottom)"
            "([document.activeElement, video].map((each) => each.getBoundingClientRect()))"
        )


@pytest.mark.parametrize("name", ["film", "compared"])
def test_no_name_or_score_is_cut_on_a_phone(tab, visit, name):
    visit(name, PHONE)
    parts = ".chip, .figures dd, .blades span, #steps > div.card:first-of-type .scroll"
    parts = parts if name == "compared" else parts.rpartition(",")[0]
    assert tab.js(f"all({parts!r}).length")
    cut = f"all({parts!r}).filter((each) => each.scrollWidth > each.clientWidth + 1)"
    assert not tab.js(f"{cut}.map((each) => each.textContent)")


def test_the_gallery_and_the_report_link_both_ways_in_one_theme(tab, visit, site):
    def arrive(page):
        tab.until(f"location.pathname.endsWith({page!r}) && document.readyState == 'complete'")
        return tab.js("getComputedStyle(document.body).backgroundColor")

    visit()
    assert not tab.js("one('#gallery').checkVisibility()")
    tab.goto((site / "index.html").as_uri())
    first = arrive("index.html")
    tab.click("#theme")
    tab.click("article a")
    assert arrive("report.html") != first
    tab.click("#theme")
    tab.click("#gallery")
    assert arrive("index.html") == first
    tab.click("#theme")
    tab.goto((site / "index.html").as_uri())
    assert arrive("index.html") != first
