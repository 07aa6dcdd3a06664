"use strict";
// The page reads without this script, which adds the step keys, seeking and a few buttons.

const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const timeOf = (element) => Number(element.dataset.time);
const video = one("video");
const SLACK = 0.002; // seconds: a browser rounds the time that it seeks to

function seek(time) {
  video.currentTime = time;
  const { top, bottom, height } = one(".screen").getBoundingClientRect();
  const inSight = Math.min(bottom, innerHeight) - Math.max(top, 0) > height / 2;
  one(".player").classList.toggle("docked", !inSight);
  const used = document.activeElement.getBoundingClientRect(); // which the player must not cover
  if (used.height < innerHeight / 2 && !document.activeElement.closest(".player")) {
    one(".player").classList.toggle("high", used.top + used.bottom > innerHeight);
  }
}

function stopAt(time) {
  video.pause();
  video.controls = false; // they would cover the caption; any use of the video brings them back
  seek(time);
}

/** The last of these that the video has reached. */
function reached(items, time = timeOf) {
  return items.findLast((item) => time(item) <= video.currentTime + SLACK);
}

function setUpSteps() {
  const stops = JSON.parse(one("#stops").textContent).map(([text, time]) => ({ text, time }));
  if (!stops.length) return;
  const next = () =>
    stopAt(stops.find((stop) => stop.time > video.currentTime + SLACK)?.time ?? video.duration);
  const previous = () =>
    stopAt(stops.findLast((stop) => stop.time < video.currentTime - SLACK)?.time ?? 0);
  one("#next").onclick = next;
  one("#previous").onclick = previous;
  const keys = { ArrowRight: next, ".": next, ArrowLeft: previous, ",": previous };
  // A presenter's remote sends these, but outside the player they must scroll the page.
  const remote = { PageDown: next, PageUp: previous };
  const onKey = (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (event.target.closest(".scroll, .plot")) return;
    const inPlayer = document.fullscreenElement || event.target.closest(".player, .buttons");
    const move = keys[event.key] ?? (inPlayer && remote[event.key]);
    if (!move) return;
    event.preventDefault();
    event.stopPropagation(); // or the video would also skip by its own five seconds
    move();
  };
  addEventListener("keydown", onKey, { capture: true });
  const readout = one("#step");
  const hint = readout.value;
  const show = () => {
    readout.ariaLive = video.paused ? "polite" : "off";
    readout.value = reached(stops, (stop) => stop.time)?.text ?? hint;
  };
  video.addEventListener("timeupdate", show);
}

function setUpPlayer() {
  for (const link of all("a[data-time]")) {
    link.onclick = (event) => {
      event.preventDefault();
      (link.closest(".steps") ? stopAt : seek)(timeOf(link));
    };
  }
  const lists = [all(".chapters a"), all(".transcript a")];
  video.addEventListener("timeupdate", () => {
    for (const links of lists) {
      const current = reached(links);
      for (const link of links) link.ariaCurrent = link === current ? "true" : null;
    }
    one("#spoken").hidden = false;
    one("#spoken").textContent = reached(lists[1])?.nextElementSibling.textContent ?? "";
  });

  for (const use of ["pointermove", "pointerdown", "keydown", "focus", "play"]) {
    video.addEventListener(use, () => (video.controls = true));
  }

  const [track] = video.textTracks;
  const showState = () => (one("#captions").ariaPressed = track.mode === "showing");
  one("#captions").onclick = () => (track.mode = track.mode === "showing" ? "hidden" : "showing");
  video.textTracks.onchange = showState;
  // The film has its captions in the picture, unless they were hidden.
  track.mode = one("track").default ? "showing" : "hidden";
  showState();

  const undock = () => one(".player").classList.remove("docked");
  one("#undock").onclick = () => {
    video.pause();
    undock();
  };
  const whenBack = (entries) => entries.at(-1).intersectionRatio > 0.5 && undock();
  new IntersectionObserver(whenBack, { threshold: 0.6 }).observe(one(".screen"));
}

function setUpChart(chart) {
  const plot = one(".plot > svg", chart);
  const targets = all(".target", chart);
  const timed = targets.filter((target) => target.dataset.time);
  let picked = null;
  const pick = (target) => {
    picked?.classList.remove("picked");
    picked = target;
    picked?.classList.add("picked");
    one("output", chart).value = picked ? one("title", picked).textContent : "";
  };
  const go = (target) => {
    pick(target);
    if (target.dataset.time) stopAt(timeOf(target));
  };
  for (const target of targets) {
    target.onpointerenter = () => pick(target);
    target.onclick = () => go(target);
  }
  plot.onpointerleave = () => pick(null);
  plot.addEventListener("keydown", (event) => {
    const at = targets.indexOf(picked);
    const moves = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: targets.length - 1 };
    if (!(event.key in moves)) return;
    event.preventDefault();
    go(targets.at(Math.min(Math.max(moves[event.key], 0), targets.length - 1)));
  });
  plot.tabIndex = 0;
  timed.sort((a, b) => timeOf(a) - timeOf(b));
  video?.addEventListener("timeupdate", () => {
    const current = reached(timed);
    for (const target of timed) target.classList.toggle("playing", target === current);
  });
}

one("#theme").onclick = () => {
  const root = document.documentElement.dataset;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.theme = (root.theme ?? system) === "dark" ? "light" : "dark";
};
one("#copy").onclick = ({ target }) => {
  // Where the clipboard is closed to pages, the command is at least selected.
  getSelection().selectAllChildren(one("code"));
  const done = () => (target.textContent = target.dataset.done);
  navigator.clipboard?.writeText(one("code").textContent).then(done, () => {});
};
// A box for each word stops a line from breaking inside an option's name.
const words = one("code").textContent.split(/(?<= )/);
const boxed = (textContent) => Object.assign(document.createElement("span"), { textContent });
one("code").replaceChildren(...words.map(boxed));
if (video) {
  setUpSteps();
  setUpPlayer();
}
all(".chart").forEach(setUpChart);
for (const element of all("[data-scripted]")) element.hidden = false;
