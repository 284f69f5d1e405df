"use strict";
// Draws each view that the host sends. Text only ever enters the page as text nodes.

const SECRET = new Set(["ready", "chorus", "turn"]);
const MOST_SHEEP = 10;
const SHEEP_A_ROW = 5;
const TEAM_COLOURS = 4;
const LONG_CAPTION_CHARS = 200;
const RETRY_MS = 1000;
const SILENCE_MS = 12000; // the host sends a beat every five seconds

const $ = (id) => document.getElementById(id);
const route = (name) => name + location.search;
let view = null;
let connected = false;

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

function drawing(name) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const use = document.createElementNS(svg.namespaceURI, "use");
  use.setAttribute("href", `#${name}`);
  svg.setAttribute("class", name === "sheep" ? "sheep" : "icon");
  svg.setAttribute("aria-hidden", "true");
  svg.append(use);
  return svg;
}

// Rewriting a live region with the same words would have them read again.
function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

function label(key, values = {}) {
  let text = view.labels[key];
  if (Array.isArray(text)) {
    text = text[new Intl.PluralRules(view.lang).select(values.n) === "one" ? 0 : 1];
  }
  return text.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

const listed = (names) => new Intl.ListFormat(view.lang).format(names);
const teamClass = (index) => `team-${index % TEAM_COLOURS}`;
const amount = (n) => label(view.penalties ? "penalties" : "points", { n });

// What the game shows

function drawLabels() {
  document.documentElement.lang = view.lang;
  for (const node of document.querySelectorAll("[data-label]")) {
    setText(node, label(node.dataset.label));
  }
  for (const node of document.querySelectorAll("[data-name]")) {
    node.setAttribute("aria-label", label(node.dataset.name));
  }
  for (const button of $("looks").children) setText(button, view.labels.looks[button.value]);
  if (new URLSearchParams(location.search).has("token")) {
    if ($("join").hidden) $("join").prepend(Object.assign(new Image(), { src: route("qr.svg") }));
    $("join").firstChild.alt = label("qr");
    $("join").hidden = false;
  }
}

// De la Muerte offers "1. ... 2. ... 3. ...": a line each.
const themeLines = () =>
  view.theme.startsWith("1. ") ? view.theme.replace(/ (?=[23]\. )/g, "\n") : view.theme;

function betweenThemes() {
  if (view.kind === "lightning") return label("lightning");
  const playing = view.standings.find((team) => team.playing);
  return playing && !view.penalties ? playing.name : label("waiting");
}

function drawCard() {
  const winners = view.standings.filter((team) => team.winner).map((team) => team.name);
  const headline = winners.length ? label("wins", { names: listed(winners) }) : themeLines();
  // A French question mark must not wrap onto a line of its own.
  setText($("theme"), (headline || betweenThemes()).replace(/ (?=[?!:»…]|\.\.\.)/g, "\u00a0"));
  $("theme").classList.toggle("choices", headline.includes("\n"));
  $("stage").dataset.kind = winners.length ? "victory" : view.kind;
  const badges = [];
  if (view.kind === "lightning") {
    const step = view.step ? ` · ${label("step", { n: view.step })}` : "";
    badges.push([drawing("bolt"), label("lightning") + step]);
  } else if (view.points && !view.penalties) {
    const stars = Array.from({ length: view.points }, () => drawing("star"));
    badges.push([...stars, amount(view.points)]);
  }
  if (view.at_stake) badges.push([label("at_stake", { amount: amount(view.at_stake) })]);
  const shown = winners.length ? [] : badges;
  $("badges").replaceChildren(...shown.map((parts) => element("li", "", ...parts)));
}

function drawMoment() {
  $("count").hidden = !view.count;
  $("count").replaceChildren(element("span", "", view.count === "go" ? label("go") : view.count));
  $("verdict").hidden = !view.verdict || Boolean(view.count);
  $("stage").dataset.verdict = view.count ? "" : view.verdict;
  if (view.verdict) {
    const mark = drawing(view.verdict === "same" ? "tick" : "cross");
    $("verdict").replaceChildren(mark, view.labels.verdicts[view.verdict]);
  }
}

// The speakers are those last listened to, so they are named only if their team is still on.
function namedSpeakers() {
  const playing = view.standings.filter((team) => team.playing);
  const isOn = (speaker) => playing.some((team) => team.name.includes(speaker));
  return SECRET.has(view.awaiting) && view.speakers.every(isOn) ? view.speakers : [];
}

function drawMood() {
  const winner = view.standings.findIndex((team) => team.winner);
  const team = winner < 0 ? view.standings.findIndex((each) => each.playing) : winner;
  const missed = view.verdict && view.verdict !== "same" && winner < 0;
  $("herd").className = team < 0 ? "" : teamClass(team);
  $("herd").dataset.mood = view.count === "go" ? "loud" : missed && !view.count ? "glum" : "";
}

function drawHerd() {
  const heard = view.count ? [] : view.heard;
  const names = heard.length ? [] : namedSpeakers();
  const size = heard.length || Math.min(Math.max(view.speakers.length, 2), 3);
  const herd = Array.from({ length: size }, (_, index) => {
    const bubble = heard.length ? [element("span", "bubble", heard[index] || "…")] : [];
    const tag = names.length === size ? [element("bdi", "tag", names[index])] : [];
    return element("li", "", ...bubble, drawing("sheep"), ...tag);
  });
  $("herd").replaceChildren(...herd);
  $("herd").setAttribute("aria-hidden", String(!heard.length));
}

function flock(score) {
  const places = Math.min(view.target, MOST_SHEEP);
  const home = Math.floor((score * places) / view.target);
  const row = element("div", view.penalties ? "flock black" : "flock");
  row.style.setProperty("--columns", places > SHEEP_A_ROW ? Math.ceil(places / 2) : places);
  for (let place = 0; place < places; place++) {
    row.append(place < home ? element("span", "", drawing("sheep")) : element("span", "empty"));
  }
  return row;
}

function drawStandings() {
  const goal = label(view.penalties ? "penalty_goal" : "goal", { n: view.target });
  setText($("goal"), view.target ? goal : "");
  const over = view.standings.some((team) => team.winner);
  const rows = view.standings.map((team, index) => {
    const state = team.winner ? "winner" : team.playing && !over ? "playing" : "";
    const name = element("span", "name", element("bdi", "", team.name));
    if (state) {
      name.prepend(drawing(team.winner ? "crown" : "arrow"));
      name.append(element("span", "unseen", `, ${label(state)}`));
    }
    const score = element("span", "score", String(team.score));
    score.setAttribute("aria-hidden", "true");
    const spoken = element("span", "unseen", `: ${amount(team.score)}`);
    return element("li", `${teamClass(index)} ${state}`, name, spoken, score, flock(team.score));
  });
  $("standings").replaceChildren(...rows);
  $("scores").hidden = !rows.length;
  $("board").hidden = !rows.length && $("join").hidden;
}

// The host's words are the game's one live region: they hold the theme, verdict and score.
// A caption that grows is added to, so that a screen reader reads only what is new.
function drawLine() {
  const shown = $("line").textContent;
  if (!view.line.startsWith(shown)) $("line").replaceChildren(view.line);
  else if (view.line !== shown) $("line").append(view.line.slice(shown.length));
  $("talk").classList.toggle("long", view.line.length > LONG_CAPTION_CHARS);
}

// On a TV nothing scrolls, so long text shrinks until its box holds it.
function fit() {
  for (const box of [$("talk"), $("board"), $("stage")]) {
    const overflows = (node) => node.scrollHeight > node.clientHeight + 2;
    const inner = box === $("stage") ? $("headline") : box;
    let scale = 1;
    do {
      box.style.setProperty("--fit", scale);
      scale *= 0.92;
    } while (scale > 0.2 && overflows(inner));
  }
}

// What the players do

async function say(text) {
  const response = await fetch(route("say"), {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ text }),
  }).catch(() => null);
  setText($("notice"), response?.ok ? "" : label("not_sent"));
  return Boolean(response?.ok);
}

function phraseButton(phrase) {
  const button = element("button", "", phrase);
  button.type = "button";
  // The second half of a double click would answer the host's next question.
  button.addEventListener("click", (click) => click.detail > 1 || say(phrase));
  return button;
}

function drawButtons(group, phrases) {
  const old = new Map([...group.children].map((button) => [button.textContent, button]));
  if ([...old.keys()].join("\n") === phrases.join("\n")) return;
  for (const [phrase, button] of old) if (!phrases.includes(phrase)) button.remove();
  phrases.forEach((phrase, index) => {
    const button = old.get(phrase) ?? phraseButton(phrase);
    if (group.children[index] !== button) group.insertBefore(button, group.children[index] ?? null);
  });
}

function drawControls() {
  const focused = document.activeElement;
  drawButtons($("options"), [...new Set(view.options)]);
  drawButtons($("extras"), [...new Set(view.extras)]);
  const kept = focused.isConnected && focused !== $("options");
  const heir = kept ? focused : ($("options").firstElementChild ?? $("options"));
  if (heir !== document.activeElement) heir.focus({ preventScroll: true });
  drawField();
}

function drawField() {
  const field = $("text");
  // A half-typed answer stays hidden when the game moves on.
  const halfTyped = field.type === "password" && field.value !== "";
  const answerDue = SECRET.has(view.awaiting) && view.takes_text;
  const secret = answerDue || halfTyped || field.value.trimStart().startsWith("=");
  field.type = secret ? "password" : "text";
  setText(field.labels[0], label(secret ? "type_answer" : "type"));
}

$("text").addEventListener("input", drawField);
$("typing").addEventListener("submit", async (submit) => {
  submit.preventDefault();
  const field = $("text");
  const { value, type } = field;
  if (!value.trim()) return;
  field.value = "";
  if (!(await say(value)) && !field.value) Object.assign(field, { type, value });
  drawField();
});

// Looks

function setLook(look) {
  document.documentElement.dataset.look = look;
  for (const button of $("looks").children) {
    button.setAttribute("aria-pressed", String(button.value === look));
  }
}

function firstLook() {
  const prefers = (query) => matchMedia(`(prefers-${query})`).matches;
  try {
    const saved = localStorage.getItem("look.v1");
    if ([...$("looks").children].some((button) => button.value === saved)) return saved;
  } catch {
    // Storage is switched off: the system's preference will do.
  }
  return prefers("contrast: more") ? "contrast" : prefers("color-scheme: dark") ? "dark" : "light";
}

for (const button of $("looks").children) {
  button.addEventListener("click", () => {
    setLook(button.value);
    fit();
    localStorage.setItem("look.v1", button.value);
  });
}

// The connection

function draw(next) {
  const before = view;
  const changed = (...keys) => keys.some((key) => `${before?.[key]}` !== `${next[key]}`);
  view = next;
  document.querySelector("main").hidden = false;
  drawLabels();
  drawCard();
  // These are animated, so they are left alone until they change.
  if (changed("lang", "count", "verdict")) drawMoment();
  const namesChanged = !next.heard.length && changed("speakers", "awaiting", "line");
  if (namesChanged || changed("count", "verdict", "heard", "theme")) drawHerd();
  drawMood();
  drawStandings();
  drawControls();
  drawLine();
  fit();
}

function connect() {
  const events = new EventSource(route("events"));
  let watchdog;
  const lost = async () => {
    connected = false;
    clearTimeout(watchdog);
    events.close();
    setTimeout(connect, RETRY_MS);
    const refused = (await fetch(route("state")).catch(() => null))?.status === 403;
    if (view && !connected) setText($("notice"), label(refused ? "expired" : "offline"));
  };
  const alive = () => {
    clearTimeout(watchdog);
    watchdog = setTimeout(lost, SILENCE_MS);
  };
  events.addEventListener("error", lost);
  events.addEventListener("beat", alive);
  events.addEventListener("message", (message) => {
    alive();
    connected = true;
    setText($("notice"), "");
    draw(JSON.parse(message.data));
  });
  alive();
}

// Nobody touches a TV for a whole game; where the browser allows it, the screen stays on.
const stayAwake = () => navigator.wakeLock?.request("screen").catch(() => {});

setLook(firstLook());
addEventListener("resize", fit);
document.fonts.addEventListener("loadingdone", fit);
document.addEventListener("visibilitychange", stayAwake);
stayAwake();
connect();
