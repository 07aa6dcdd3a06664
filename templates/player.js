// The step keys, seeking, and the small player. It follows report.js.

const video = one("video");
const player = one(".player");
const stops = JSON.parse(one("#stops").textContent).map(([text, time]) => ({ text, time }));
const SLACK = 0.002; // seconds: a browser rounds the time that it seeks to
const timeOf = (item) => item.time ?? Number(item.dataset.time);
let awaited = null; // a time to go to, once the video can seek
const now = () => awaited ?? video.currentTime;
const reached = (items) => items.findLast((item) => timeOf(item) <= now() + SLACK);
const canSeek = () => video.seekable.length && video.seekable.end(0) >= video.duration - 0.1;

/** `used` is the control that asked. */
function seek(time, used = document.activeElement) {
  if (canSeek()) video.currentTime = time;
  else awaited = time;
  video.controls = false; // they would cover the caption; any use of the video brings them back
  const { top, bottom, height } = one(".screen").getBoundingClientRect();
  player.classList.toggle("docked", Math.min(bottom, innerHeight) - Math.max(top, 0) < height / 2);
  keepClear(used);
}

function stopAt(time, used) {
  video.pause();
  seek(time, used);
}

/** Move the small player to the other corner, or else the page, so that this stays in sight. */
function keepClear(element) {
  const isCovered = () => {
    const [a, b] = [element, player].map((each) => each.getBoundingClientRect());
    return a.right > b.left && a.bottom > b.top - 14 && a.top < b.bottom + 4;
  };
  if (!player.matches(".docked") || element.matches("body, .player *") || !isCovered()) return;
  const isHigh = player.classList.toggle("high");
  if (isCovered()) element.scrollIntoView(!isHigh);
}

/** A server without range requests cannot seek, but a copy in memory can. */
async function makeSeekable() {
  const trouble = one("#trouble");
  if (canSeek()) {
    trouble.textContent = "";
    if (awaited !== null) video.currentTime = awaited;
    awaited = null;
    return;
  }
  trouble.textContent = trouble.dataset.fetching;
  const film = video.src.startsWith("http") && (await fetch(video.src).catch(() => null));
  const copy = film?.ok && (await film.blob().catch(() => null));
  if (!copy) {
    trouble.textContent = trouble.dataset.stuck;
    return;
  }
  const wasPlaying = !video.paused;
  awaited = now();
  video.src = URL.createObjectURL(copy);
  if (wasPlaying) video.play();
}

/** Make the readout, the charts and the lists say where the film is. */
function follow() {
  const stop = reached(stops);
  if (stops.length) {
    one("#step").ariaLive = video.paused ? "polite" : "off";
    one("#step").value = stop?.text ?? one("#step").defaultValue;
  }
  for (const chart of all(".chart:has([data-time])")) {
    const current = one(`[data-time="${stop?.time}"]`, chart);
    if (current === one(".playing", chart)) continue;
    one(".playing", chart)?.classList.remove("playing");
    current?.classList.add("playing");
    pick(chart, null);
  }
  for (const links of [all(".chapters a"), all(".transcript a")]) {
    const current = reached(links);
    for (const link of links) link.ariaCurrent = link === current ? "true" : null;
  }
  one("#spoken").textContent = one(".transcript [aria-current] + span")?.textContent ?? "";
}

function setUpKeys() {
  const next = () => stopAt(stops.find((s) => s.time > now() + SLACK)?.time ?? (video.duration || now()));
  const previous = () => stopAt(stops.findLast((s) => s.time < now() - SLACK)?.time ?? 0);
  one("#next").onclick = next;
  one("#previous").onclick = previous;
  const keys = { ArrowRight: next, ".": next, ArrowLeft: previous, ",": previous };
  // A presenter's remote sends these, but outside the player they must scroll the page.
  const remote = { PageDown: next, PageUp: previous };
  const onKey = (event) => {
    const { target, key } = event;
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const scrolls = target.matches(".scroll") && target.scrollWidth > target.clientWidth;
    if (key.startsWith("Arrow") && (scrolls || target.closest(".plot"))) return;
    const inPlayer = document.fullscreenElement || target.closest(".player, .buttons");
    const move = keys[key] ?? (inPlayer && remote[key]);
    if (!move) return;
    event.preventDefault();
    event.stopPropagation(); // or the video would also skip by its own five seconds
    move();
  };
  addEventListener("keydown", onKey, { capture: true });

  // A button of the video's own keeps every key from the page for as long as it has the focus.
  const takeKeys = () => {
    if (!document.fullscreenElement && !video.matches(":hover:focus-within")) return;
    video.blur();
    video.focus({ preventScroll: true });
  };
  for (const use of ["play", "pause", "seeked", "volumechange", "ratechange", "fullscreenchange"]) {
    video.addEventListener(use, takeKeys);
  }
}

if (stops.length) setUpKeys();
for (const link of all("a[data-time]")) {
  link.onclick = (event) => {
    event.preventDefault();
    (link.closest(".steps") ? stopAt : seek)(timeOf(link), link);
  };
}
for (const target of all(".target[data-time]")) {
  target.addEventListener("choose", () => stopAt(timeOf(target), target.closest(".plot")));
}
video.ontimeupdate = follow;
video.onloadedmetadata = makeSeekable;
if (video.readyState) makeSeekable();
for (const use of ["pointermove", "pointerdown", "keydown", "keyup", "play"]) {
  const isUse = ({ type, key }) => type !== "keyup" || key === "Tab";
  video.addEventListener(use, (event) => isUse(event) && (video.controls = true));
}

const [track] = video.textTracks;
const showTrack = () => (one("#captions").ariaPressed = track.mode === "showing");
one("#captions").onclick = () => (track.mode = track.mode === "showing" ? "hidden" : "showing");
video.textTracks.onchange = showTrack;
// The film has its captions in the picture, unless they were hidden.
track.mode = one("track").default ? "showing" : "hidden";
showTrack();

const undock = () => player.classList.remove("docked");
one("#undock").onclick = () => {
  video.pause();
  undock();
};
const whenBack = (entries) => entries.at(-1).intersectionRatio > 0.5 && undock();
new IntersectionObserver(whenBack, { threshold: 0.6 }).observe(one(".screen"));
// A browser scrolls to a control only after it has given it the focus.
addEventListener("focusin", ({ target }) => {
  if (target.matches(":focus-visible")) requestAnimationFrame(() => keepClear(target));
});
