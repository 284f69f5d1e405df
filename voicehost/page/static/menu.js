// Everything else that has a button: help, house rules, settings, and this screen's look.

import { isOthersQuestion, phraseButton } from "./controls.js?token=";
import { $, element, fill, focus, keep } from "./dom.js?token=";
import { drawTrouble } from "./host.js?token=";
import { recall, remember } from "./memory.js?token=";
import { label } from "./words.js?token=";

// These act at once, where the others only set something.
const ACTIONS = ["game", "others", "teams", "link"];

let changed = null;
let before = null;
let justPressed = false;

export const isMenuOpen = () => !$("menu").hidden;

function setOpen(isOpen) {
  $("menu").hidden = !isOpen;
  $("menu-button").setAttribute("aria-expanded", String(isOpen));
  document.body.classList.toggle("menu-open", isOpen);
}

function close() {
  setOpen(false);
  changed(true);
}

function makeGroup() {
  const group = element("div", "", element("h3", ""), element("div", "row small"));
  group.setAttribute("role", "group");
  return group;
}

// `redraw(toGame)` draws everything again, and may send the focus back to the game.
export function drawMenu(view, redraw) {
  changed = redraw;
  // The menu gives way to the count, to this player's turn, and to a question about a setting.
  const isAsked = view.seats.some((seat) => seat.asked && view.you && seat.id === view.you.id);
  if (before && view.asking !== before.asking && (view.awaiting === "chorus" || isAsked || justPressed)) {
    setOpen(false);
  }
  if (before && view.question !== before.question) justPressed = false;
  before = view;
  if (isMenuOpen()) drawGroups(view);
}

function drawGroups(view) {
  // A player whose phone is flat, or who has none, can be stood in for.
  const forOthers = isOthersQuestion() ? view.options.map((phrase) => ({ phrase, group: "others" })) : [];
  const entries = [...forOthers, ...view.menu];
  const groupOf = (entry) => (entry.group in view.labels.groups ? entry.group : "game");
  for (const group of keep($("menu-groups"), entries.map(groupOf), makeGroup)) {
    const title = label(view, `groups.${group.dataset.key}`);
    fill(group.firstElementChild, title);
    group.setAttribute("aria-label", title);
    const members = entries.filter((entry) => groupOf(entry) === group.dataset.key);
    const afterwards = ACTIONS.includes(group.dataset.key) ? close : () => (justPressed = true);
    const make = (phrase) => phraseButton(phrase, afterwards);
    for (const node of keep(group.lastElementChild, members.map((entry) => entry.phrase), make)) {
      const chosen = members.some((entry) => entry.chosen && entry.phrase === node.dataset.key);
      if (members.some((entry) => entry.chosen)) node.setAttribute("aria-pressed", String(chosen));
      else node.removeAttribute("aria-pressed");
    }
  }
  for (const button of $("looks").children) fill(button, label(view, `looks.${button.value}`));
}

function setLook(look) {
  document.documentElement.dataset.look = look;
  for (const button of $("looks").children) {
    button.setAttribute("aria-pressed", String(button.value === look));
  }
}

function firstLook() {
  const prefers = (query) => matchMedia(`(prefers-${query})`).matches;
  if ([...$("looks").children].some((button) => button.value === recall("look"))) return recall("look");
  return prefers("contrast: more") ? "contrast" : prefers("color-scheme: dark") ? "dark" : "light";
}

for (const button of $("looks").children) {
  button.addEventListener("click", () => {
    setLook(button.value);
    remember("look", button.value);
  });
}
$("menu-button").addEventListener("click", () => {
  if (isMenuOpen()) return close();
  setOpen(true);
  drawGroups(before);
  drawTrouble();
  focus($("menu"));
});
$("menu-close").addEventListener("click", close);
document.addEventListener("keydown", (key) => key.key === "Escape" && isMenuOpen() && close());
setOpen(false);
setLook(firstLook());
