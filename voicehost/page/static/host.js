// The connection to the host, and the truth about it.

import { $, bringIntoView, fill } from "./dom.js?token=";
import { recall } from "./memory.js?token=";
import { label } from "./words.js?token=";

const SILENCE_MS = 8000; // the host sends a beat every two seconds
const RETRY_MS = 1000;
const RETRY_WHEN_FULL_MS = 5000;
const INPUT_PATIENCE_MS = 14000; // the host replies within ten seconds, if only to say that it is busy
const REMARK_MS = 6000;

let view = null;
let onView = null;
// Why nothing can be sent: "", or the key of a notice.
let trouble = "";
let remarkKey = "";
let hangUp = () => {};
let timer;
let remarkTimer;

export const isLive = () => trouble === "";

function route(name) {
  const url = new URL(name + location.search, location.href);
  if (recall("seat")) url.searchParams.set("seat", recall("seat"));
  return url.href;
}

// The reply, or null if none came in time. On a Wi-Fi that has gone, fetch waits for minutes.
function request(name, patienceMs, options = {}) {
  const giveUp = new AbortController();
  setTimeout(() => giveUp.abort(), patienceMs);
  return fetch(route(name), { ...options, signal: giveUp.signal }).catch(() => null);
}

// The reply, or null if the input did not get there.
export async function post(name, body) {
  if (!isLive()) return null;
  const reply = await request(name, INPUT_PATIENCE_MS, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
  const answered = reply && (reply.ok || reply.status === 409 || reply.status === 422);
  remark(answered ? "" : "not_sent");
  return answered ? reply : null;
}

export function remark(key) {
  remarkKey = key;
  clearTimeout(remarkTimer);
  if (key) remarkTimer = setTimeout(remark, REMARK_MS, "");
  drawTrouble();
}

export function drawTrouble() {
  if (!view) return;
  const key = trouble || remarkKey;
  const appears = key && !$("notice").textContent;
  fill($("notice"), key ? label(view, `notices.${key}`) : "");
  for (const button of document.querySelectorAll(".live")) {
    if (isLive()) button.removeAttribute("aria-disabled");
    else button.setAttribute("aria-disabled", "true");
  }
  if (appears && document.activeElement.matches("button, input")) bringIntoView(document.activeElement);
}

function receive(next) {
  view = next;
  trouble = view.host === "here" ? "" : view.host;
  onView(view);
  drawTrouble();
}

// A socket is never told why it failed, so a plain request finds out.
async function lost(silent) {
  hangUp();
  timer = setTimeout(connect, trouble === "full" ? RETRY_WHEN_FULL_MS : RETRY_MS);
  const before = view;
  const reply = await request("state", 2 * RETRY_MS);
  if (reply && reply.status === 403) return location.reload(); // to the form that asks for the code
  if (view === before && trouble !== "gone" && (silent || !reply)) trouble = "away";
  drawTrouble();
}

export function connect() {
  hangUp();
  const socket = new WebSocket(route("socket").replace(/^http/, "ws"));
  const alive = () => {
    clearTimeout(timer);
    timer = setTimeout(lost, SILENCE_MS, true);
  };
  socket.onclose = () => lost(false);
  socket.onmessage = (message) => {
    alive();
    if (message.data) receive(JSON.parse(message.data));
  };
  hangUp = () => {
    clearTimeout(timer);
    socket.onclose = socket.onmessage = null;
    socket.close();
  };
  alive();
}

export function follow(draw) {
  onView = draw;
  // A phone that wakes may hold a dead socket, and an old question.
  document.addEventListener("visibilitychange", () => document.hidden || connect());
  window.addEventListener("online", connect);
  connect();
}
