// Draws each view that the host sends, and puts the focus where the next action is.

import { drawBoard } from "./board.js?token=";
import { drawControls, nextAction } from "./controls.js?token=";
import { $, bringIntoView, fill, focus, isShown } from "./dom.js?token=";
import { drawTrouble, follow } from "./host.js?token=";
import { drawMenu, isMenuOpen } from "./menu.js?token=";
import { drawStage } from "./stage.js?token=";
import { drawWelcome, isWelcoming } from "./welcome.js?token=";
import { label } from "./words.js?token=";

let view = null;
let labelled = "";
// The latest next action, and the theme and the player that it was for.
let led = { to: null, context: "" };

function drawLabels() {
  if (labelled === view.lang) return;
  labelled = view.lang;
  document.documentElement.lang = view.lang;
  for (const node of document.querySelectorAll("[data-label]")) fill(node, label(view, node.dataset.label));
  for (const node of document.querySelectorAll("[data-name]")) {
    node.setAttribute("aria-label", label(view, node.dataset.name));
  }
}

// The focus moves when the next action does, but never away from somebody who is busy elsewhere.
function lead(focused, toGame) {
  const target = nextAction();
  const context = `${view.answer_to} ${view.you && view.you.id}`;
  const isNew = target !== led.to || context !== led.context;
  led = { to: target, context };
  const lost = !isShown(focused);
  if (isMenuOpen() && !$("play").contains(focused)) return lost && focus($("menu"));
  const inGame = $("play").contains(focused) && !lost;
  if (isWelcoming() && !inGame && !toGame && !lost) return;
  const typing = focused.tagName === "INPUT" && focused.value !== "";
  if (lost || toGame || (isNew && !typing)) {
    // The theme should be read before it is answered, where the screen has room for both.
    if (isNew || toGame) window.scrollTo(0, isWelcoming() ? $("stage").offsetTop : 0);
    focus(target);
  } else if (inGame) {
    if (focused !== document.activeElement) focused.focus({ preventScroll: true });
    if (document.documentElement.dataset.by === "keys") bringIntoView(focused);
  }
}

function redraw(toGame) {
  const focused = document.activeElement;
  document.querySelector("main").hidden = $("tools").hidden = false;
  drawLabels();
  drawStage(view);
  drawBoard(view);
  drawControls(view);
  drawWelcome(view, redraw);
  drawMenu(view, redraw);
  drawTrouble();
  lead(focused, toGame);
}

// Nobody touches a TV for a whole game; where the browser allows it, the screen stays on.
function stayAwake() {
  if ("wakeLock" in navigator) navigator.wakeLock.request("screen").catch(() => {});
}

document.addEventListener("pointerdown", () => (document.documentElement.dataset.by = "pointer"));
document.addEventListener("keydown", (key) => {
  document.documentElement.dataset.by = "keys";
  // A held Enter would press whatever takes the focus next.
  if (key.repeat && key.key === "Enter") key.preventDefault();
});
// Zooming, turning the phone and opening its keyboard all move things.
window.addEventListener("resize", () => {
  const focused = document.activeElement;
  const inUse = focused.tagName === "INPUT" || document.documentElement.dataset.by === "keys";
  if (inUse && focused !== document.body) bringIntoView(focused);
});
document.addEventListener("visibilitychange", stayAwake);
stayAwake();
follow((next) => {
  view = next;
  redraw(false);
});
