// A table of contents, made from the page's own headings so that it cannot differ from them.
(() => {
  const { element, say } = window.claimwiki;
  const article = document.querySelector("main > article");
  if (!article) return;

  // What scrolls sideways must be within reach of a keyboard.
  for (const wide of article.querySelectorAll("pre, [data-part=table]")) {
    if (wide.scrollWidth > wide.clientWidth) wide.tabIndex = 0;
  }

  const headings = [...article.querySelectorAll("h2[id]")];
  const links = headings.map((heading) => {
    const link = element("a", { href: `#${heading.id}` }, heading.textContent);
    if (!heading.closest("section")) link.className = "cw-contents__apparatus";
    return link;
  });
  const list = element("ul", {}, ...links.map((link) => element("li", {}, link)));
  const title = say("contents");
  const attributes = { class: "cw-contents", "aria-label": title };
  article.before(element("nav", attributes, element("h2", {}, title), list));

  const follow = () => {
    const at = headings.findLastIndex((h) => h.getBoundingClientRect().top < innerHeight / 3);
    links.forEach((link, index) => link.classList.toggle("cw-here", index === at));
  };
  addEventListener("scroll", follow, { passive: true });
  follow();
})();
