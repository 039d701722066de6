// Hover, tap or Enter on a marker opens its footnote beside the sentence. The card is a copy of
// the footnote in the page, so it shows only what the verifier has checked.
(() => {
  const { element, say } = window.claimwiki;
  const article = document.querySelector("main > article");
  if (!article) return;

  const MARKERS = 'section sup a, [data-part=conflict] li > a, a[href^="#mark-"]';
  const OPEN_AFTER = 120;
  const CLOSE_AFTER = 250;
  const narrow = matchMedia("(max-width: 44em)");
  const card = element("div", { class: "cw-card", role: "dialog", tabindex: "-1", hidden: "" });
  card.setAttribute("aria-label", say("citation"));
  article.parentElement.append(card);

  let marker = null;
  let pinned = false;
  let timer = 0;

  const targetOf = (link) => document.getElementById(link.getAttribute("href").slice(1));
  const sentenceOf = (link) => link.closest("section span");

  /** Context is cut at a fixed length, and holds the archive's marks for headings and code. */
  function tidy(quote) {
    const [before, , after] = quote.children;
    const plain = (text) => text.replace(/(^|\n)(#{1,6} |```\S*)/g, "$1").replace(/\s*\n\s*/g, "\n");
    before.textContent = plain(before.textContent).trimStart();
    after.textContent = plain(after.textContent).trimEnd();
    if (before.dataset.mark) before.textContent = before.textContent.replace(/^[a-z]+ /, "");
    if (after.dataset.mark) after.textContent = after.textContent.replace(/\s+[a-z]+$/i, "");
  }

  /** Under "Sources disagree", what the other side says. */
  function addOtherSides(dispute, claim) {
    for (const side of targetOf(dispute.firstElementChild).querySelectorAll("li")) {
      if (targetOf(side.firstElementChild) === claim) continue;
      dispute.append(side.querySelector("p").cloneNode(true));
    }
  }

  function copyOf(link) {
    const target = targetOf(link);
    const isClaim = target.id.startsWith("claim-");
    const copy = element(isClaim ? "div" : "dl", { class: "cw-card__body" });
    copy.append(...target.cloneNode(true).childNodes);
    copy.querySelector(".cw-number")?.remove();
    copy.querySelectorAll("blockquote").forEach(tidy);
    for (const dispute of copy.querySelectorAll(".cw-dispute")) addOtherSides(dispute, target);
    // The sentence is already before the reader's eyes.
    const claim = copy.querySelector(":scope > p");
    if (claim && sentenceOf(link)?.textContent.startsWith(claim.textContent)) claim.remove();
    const close = element("button", { class: "cw-icon cw-icon--close", type: "button" });
    close.setAttribute("aria-label", say("close"));
    if (!isClaim) return [copy, close];
    const inList = element("a", { class: "cw-card__more", href: `#${target.id}` }, say("in_list"));
    return [copy, inList, close];
  }

  function place(link) {
    card.style.cssText = "";
    const at = link.getBoundingClientRect();
    if (narrow.matches) {
      const covered = at.bottom + 24 - (innerHeight - card.offsetHeight);
      if (covered > 0) scrollBy({ top: covered });
      return;
    }
    const width = card.offsetWidth;
    const column = article.getBoundingClientRect();
    const left = Math.max(Math.min(at.left - width / 2, column.right - width), column.left);
    const fitsBelow = at.bottom + card.offsetHeight + 24 < innerHeight;
    const above = (sentenceOf(link) ?? link).getBoundingClientRect().top - card.offsetHeight - 8;
    card.style.left = `${scrollX + left}px`;
    card.style.top = `${scrollY + (fitsBelow || above < 64 ? at.bottom + 14 : above)}px`;
  }

  function open(link) {
    close();
    marker = link;
    card.replaceChildren(...copyOf(link));
    card.hidden = false;
    link.setAttribute("aria-expanded", "true");
    sentenceOf(link)?.classList.add("cw-cited");
    place(link);
  }

  function close({ refocus = false } = {}) {
    clearTimeout(timer);
    if (!marker) return;
    const was = marker;
    marker = null;
    pinned = false;
    was.setAttribute("aria-expanded", "false");
    sentenceOf(was)?.classList.remove("cw-cited");
    card.hidden = true;
    if (refocus) was.focus({ preventScroll: true });
  }

  function later(action, delay) {
    clearTimeout(timer);
    if (!pinned) timer = setTimeout(action, delay);
  }

  for (const link of article.querySelectorAll(MARKERS)) {
    if (!targetOf(link)) continue;
    link.setAttribute("aria-haspopup", "dialog");
    link.setAttribute("aria-expanded", "false");
    link.addEventListener("pointerenter", (event) => {
      if (event.pointerType === "mouse") later(() => open(link), OPEN_AFTER);
    });
    link.addEventListener("pointerleave", () => later(close, CLOSE_AFTER));
    link.addEventListener("click", (event) => {
      if (event.metaKey || event.ctrlKey || event.shiftKey) return;
      event.preventDefault();
      event.stopPropagation();
      if (pinned && marker === link) return close();
      open(link);
      pinned = true;
      card.focus({ preventScroll: true });
    });
  }

  card.addEventListener("pointerenter", () => clearTimeout(timer));
  card.addEventListener("pointerleave", () => later(close, CLOSE_AFTER));
  card.addEventListener("keydown", (event) => {
    // Tabbing out of either end goes back to the sentence, not to the foot of the page.
    const end = event.shiftKey ? card : card.lastElementChild;
    if (event.key !== "Tab" || event.target !== end) return;
    event.preventDefault();
    close({ refocus: true });
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") close({ refocus: pinned });
  });
  document.addEventListener("click", ({ target }) => {
    if (target.closest(".cw-icon--close")) close({ refocus: true });
    else if (!card.contains(target) || target.closest('a[href^="#"]')) close();
  });
})();
