"use strict";
// The theme, and the way back to a gallery. A link carries both, since Firefox keeps a separate
// storage for each file on disk, and a report does not know where it lies.
{
  const root = document.documentElement.dataset;
  const here = new URL(location);
  const fromGallery = here.searchParams.has("gallery");
  // Storage and history throw in a sandboxed frame.
  const attempt = (act) => {
    try {
      return act();
    } catch {}
  };
  const use = (theme) => {
    if (theme === "light" || theme === "dark") {
      root.theme = theme;
      attempt(() => (localStorage.clusterreelTheme = theme));
    }
    for (const link of document.querySelectorAll("[data-page][href]")) {
      link.search = [link.dataset.page, root.theme && `theme=${root.theme}`].filter(Boolean).join("&");
    }
  };
  const stored = () => attempt(() => localStorage.clusterreelTheme);
  use(here.searchParams.get("theme") ?? stored());
  if (here.searchParams.has("theme")) {
    here.searchParams.delete("theme"); // or a reload would undo a later choice
    attempt(() => history.replaceState(null, "", here));
  }
  addEventListener("pageshow", ({ persisted }) => persisted && use(stored()));
  addEventListener("DOMContentLoaded", () => {
    const back = document.querySelector("#gallery");
    if (back && fromGallery) Object.assign(back, { href: back.dataset.href, hidden: false });
    use(root.theme);
    document.querySelector("#theme").onclick = () => {
      const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
      use((root.theme ?? system) === "dark" ? "light" : "dark");
    };
    for (const element of document.querySelectorAll("[data-scripted]")) element.hidden = false;
  });
}
