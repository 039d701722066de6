// Zooming and dragging a map. Without this script it simply scrolls.
(() => {
  const { element, say } = window.claimwiki;
  const STEP = 1.4;
  const MAX_WIDTH = 40000;

  for (const map of document.querySelectorAll(".cw-map")) {
    const view = map.querySelector(".cw-map__view");
    const sheet = map.querySelector(".cw-map__sheet");
    const whole = () => {
      const tallest = parseFloat(getComputedStyle(view).maxHeight) - 4;
      return Math.min(view.clientWidth, (tallest * sheet.offsetWidth) / sheet.offsetHeight);
    };

    function zoom(width) {
      const clamped = Math.min(Math.max(width, whole()), MAX_WIDTH);
      const scale = clamped / sheet.offsetWidth;
      const x = (view.scrollLeft + view.clientWidth / 2) * scale;
      const y = (view.scrollTop + view.clientHeight / 2) * scale;
      sheet.style.width = `${clamped}px`;
      view.scrollTo(x - view.clientWidth / 2, y - view.clientHeight / 2);
    }

    const button = (name, width) => {
      const label = say(`zoom_${name}`);
      const attributes = { class: `cw-icon cw-icon--${name}`, title: label, "aria-label": label };
      const made = element("button", { type: "button", ...attributes });
      made.addEventListener("click", () => zoom(width()));
      return made;
    };
    const tools = [
      button("in", () => sheet.offsetWidth * STEP),
      button("out", () => sheet.offsetWidth / STEP),
      button("fit", whole),
    ];
    map.append(element("div", { class: "cw-map__tools" }, ...tools));

    // Start at the card nearest the middle: the corner of a large canvas is often empty.
    const middles = [...sheet.querySelectorAll(".cw-map__card")].map((card) => [
      card.offsetLeft + card.offsetWidth / 2,
      card.offsetTop + card.offsetHeight / 2,
    ]);
    const away = ([x, y]) => Math.hypot(x - sheet.offsetWidth / 2, y - sheet.offsetHeight / 2);
    const [x, y] = middles.reduce((best, middle) => (away(middle) < away(best) ? middle : best));
    view.scrollTo(x - view.clientWidth / 2, y - view.clientHeight / 2);

    view.addEventListener("pointerdown", (event) => {
      const onSheet = sheet.contains(event.target) && !event.target.closest("a");
      if (event.pointerType === "mouse" && onSheet) view.setPointerCapture(event.pointerId);
    });
    view.addEventListener("pointermove", (event) => {
      if (view.hasPointerCapture(event.pointerId)) view.scrollBy(-event.movementX, -event.movementY);
    });

    const light = ({ target }) => {
      const page = target.closest(".cw-map__card")?.dataset.page;
      for (const edge of sheet.querySelectorAll("[data-ends]")) {
        edge.classList.toggle("cw-lit", edge.dataset.ends.split(" ").includes(page));
      }
    };
    view.addEventListener("pointerover", light);
    view.addEventListener("focusin", light);
  }
})();
