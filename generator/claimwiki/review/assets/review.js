// The review page's keyboard. Every key presses a button that the page already has.
"use strict";

const stops = [...document.querySelectorAll("[data-stop]")];
let current = null;

function moveTo(stop, scroll = true) {
  if (!stop) return;
  stop.focus({ preventScroll: true });
  if (scroll) stop.scrollIntoView({ block: "center" });
}

document.addEventListener("focusin", (event) => {
  const stop = event.target.closest("[data-stop]");
  if (!stop) return;
  current?.classList.remove("current");
  current = stop;
  current.classList.add("current");
});

document.addEventListener("click", (event) => {
  const opener = event.target.closest("[data-open]");
  if (opener) document.getElementById(opener.dataset.open).showModal();
  event.target.closest("[data-close]")?.closest("dialog").close();
});

document.addEventListener("keydown", (event) => {
  if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Enter" && !event.shiftKey && event.target.matches("textarea")) {
    event.preventDefault();
    event.target.form.requestSubmit();
  }
  if (document.querySelector("dialog[open]") || event.target.matches("input[name=by]")) return;
  const step = { j: 1, k: -1 }[event.key];
  if (step) moveTo(stops[stops.indexOf(current) + step]);
  const buttons = [current, document.querySelector(".bar")].flatMap((place) =>
    place ? [...place.querySelectorAll("[data-key]")] : [],
  );
  const pressed = buttons.find((button) => button.dataset.key === event.key);
  if (pressed) {
    event.preventDefault();
    pressed.click();
  }
});

for (const mark of document.querySelectorAll("blockquote mark")) {
  const box = mark.parentElement;
  box.scrollTop = mark.offsetTop - Math.max(0, (box.clientHeight - mark.offsetHeight) / 2);
}
const named = stops.find((stop) => stop.id && `#${stop.id}` === location.hash);
moveTo(named ?? stops[0], Boolean(named));
