// Loaded before the page is drawn: light or dark, and the helpers that the other scripts share.
(() => {
  const wiki = window.claimwiki;
  const html = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  wiki.root = new URL("../../", document.currentScript.src);

  /** An element. Children that are strings become text, never markup. */
  wiki.element = (name, attributes = {}, ...children) => {
    const made = document.createElement(name);
    for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
    made.append(...children);
    return made;
  };

  wiki.say = (key, values = {}) => {
    const forms = wiki.words[key];
    const form = Array.isArray(forms) ? forms[values.n === 1 ? 0 : 1] : forms;
    return form.replace(/\{(\w+)\}/g, (_, name) => values[name].toLocaleString("en"));
  };

  // Storage can be switched off, and then a choice lasts for one page.
  let chosen = null;
  try {
    chosen = localStorage.getItem("claimwiki-scheme");
  } catch {}

  const apply = () => {
    const scheme = chosen || wiki.scheme || (system.matches ? "dark" : "light");
    html.dataset.scheme = scheme;
    if (!document.body) return;
    const colours = wiki.colours[scheme] || {};
    const material = document.body.dataset;
    material.mdColorScheme = scheme === "dark" ? "slate" : "default";
    if (colours.primary) material.mdColorPrimary = colours.primary;
    if (colours.accent) material.mdColorAccent = colours.accent;
  };

  html.classList.add("cw-js");
  apply();
  system.addEventListener("change", apply);
  document.addEventListener("DOMContentLoaded", () => {
    apply();
    document.querySelector(".cw-icon--scheme")?.addEventListener("click", () => {
      chosen = html.dataset.scheme === "dark" ? "light" : "dark";
      try {
        localStorage.setItem("claimwiki-scheme", chosen);
      } catch {}
      apply();
    });
    for (const link of document.querySelectorAll(".cw-menu a")) {
      const path = (url) => url.pathname.replace(/index\.html$/, "");
      if (path(link) === path(location)) link.setAttribute("aria-current", "page");
    }
  });
})();
