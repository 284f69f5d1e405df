// Everything else that has a button: help, house rules, settings, and this screen's look.

import { isMine, phraseButton } from "./controls.js?token=";
import { $, element, fill, focus, keep } from "./dom.js?token=";
import { drawTrouble, post } from "./host.js?token=";
import { recall, remember } from "./memory.js?token=";
import { label } from "./words.js?token=";

// These act at once, where the others only set something.
const ACTIONS = ["game", "you", "score", "own_themes", "explain", "teams", "link"];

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
  const group = element("div", "", element("h3", ""), element("p", "value"), element("div", "row small"));
  group.children[1].setAttribute("aria-live", "polite");
  group.setAttribute("role", "group");
  return group;
}

// `redraw(toGame)` draws everything again, and may send the focus back to the game.
export function drawMenu(view, redraw) {
  changed = redraw;
  // The menu gives way to the count, to this player's turn, and to a question about a setting.
  const isAsked = view.seats.some((seat) => seat.asked && view.you && seat.id === view.you.id);
  const isWriting = document.activeElement === $("theme-text") && $("theme-text").value !== "";
  const givesWay = isAsked || justPressed || (view.awaiting === "chorus" && !isWriting);
  if (before && view.asking !== before.asking && givesWay) setOpen(false);
  if (before && view.question !== before.question) justPressed = false;
  before = view;
  if (isMenuOpen()) drawGroups(view);
}

function drawGroups(view) {
  $("own-theme").hidden = !view.takes_themes;
  // Everybody can read the TV.
  $("theme-text").type = view.you || matchMedia("(pointer: coarse)").matches ? "text" : "password";
  const entries = view.menu.filter((entry) => isMine(entry.phrase) && (view.you || entry.group !== "you"));
  const groupOf = (entry) => (entry.group in view.labels.groups ? entry.group : "game");
  const names = Object.keys(view.labels.groups).filter((name) => entries.some((entry) => groupOf(entry) === name));
  for (const group of keep($("menu-groups"), names, makeGroup)) {
    const name = group.dataset.key;
    const [heading, value, row] = group.children;
    fill(heading, label(view, `groups.${name}`));
    fill(value, view.values[name] || "");
    group.setAttribute("aria-label", heading.textContent);
    // A switch keeps its button, and so the focus, when its phrase turns round.
    const members = new Map(entries.filter((e) => groupOf(e) === name).map((e) => [e.label || e.phrase, e]));
    const isChoice = [...members.values()].some((entry) => entry.chosen && !entry.switch);
    const afterwards = ACTIONS.includes(name) ? close : () => (justPressed = true);
    for (const node of keep(row, [...members.keys()], (text) => phraseButton(text, afterwards))) {
      const entry = members.get(node.dataset.key);
      node.value = entry.phrase;
      if (isChoice || entry.switch) node.setAttribute("aria-pressed", String(entry.chosen));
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
$("own-theme").addEventListener("submit", async (submit) => {
  submit.preventDefault();
  fill($("theme-reply"));
  const reply = await post("theme", { text: $("theme-text").value });
  if (!reply) return;
  if (reply.ok) $("theme-text").value = "";
  fill($("theme-reply"), (await reply.json().catch(() => ({}))).reply || "");
});
$("menu-close").addEventListener("click", close);
document.addEventListener("keydown", (key) => key.key === "Escape" && isMenuOpen() && close());
setOpen(false);
setLook(firstLook());
