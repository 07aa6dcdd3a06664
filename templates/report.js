"use strict";
// The page reads without this script, which adds the charts' values and the copy button.

const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

/** Show this value of the chart, or else the one that the film is at. */
function pick(chart, target) {
  one(".picked", chart)?.classList.remove("picked");
  target?.classList.add("picked");
  one("output", chart).value = (target ?? one(".playing", chart))?.textContent ?? "";
}

for (const chart of all(".chart")) {
  const plot = one(".plot > svg", chart);
  const targets = all(".target", chart);
  const choose = (target) => {
    pick(chart, target);
    target.dispatchEvent(new Event("choose"));
  };
  for (const target of targets) {
    target.onpointerenter = () => pick(chart, target);
    target.onclick = () => {
      plot.blur(); // the arrows walk along a chart only for one who tabbed to it
      choose(target);
    };
  }
  plot.onpointerleave = () => pick(chart, null);
  plot.onkeydown = (event) => {
    const at = targets.indexOf(one(".picked", chart) ?? one(".playing", chart));
    const moves = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: targets.length - 1 };
    if (!(event.key in moves) || event.altKey) return;
    event.preventDefault();
    choose(targets[Math.min(Math.max(moves[event.key], 0), targets.length - 1)]);
  };
  plot.tabIndex = 0;
}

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
