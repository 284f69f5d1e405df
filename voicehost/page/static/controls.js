// What a screen can do now: the buttons, the secret answer and the free field.

import { $, button, element, fill, keep } from "./dom.js?token=";
import { isSettled, isTyping, restingPlace } from "./focus.js?token=";
import { explain, post, remark } from "./host.js?token=";
import { isMicrophoneOn } from "./microphone.js?token=";
import { label, listed } from "./words.js?token=";

const MOST_BIG_BUTTONS = 4;
const ANSWER_DUE = ["chorus", "turn"];
// The stage says what these ask. Any other question is only in the host's words.
const ABOUT_THE_THEME = [...ANSWER_DUE, "ready", "bank_or_risk", "theme"];
// Of the menu's buttons, these cannot wait for it to be opened.
const URGENT = ["appeal"];

let view = null;
let sending = Promise.resolve();
// Whether this player last answered aloud, and so does not want a keyboard over the screen.
let shouts = false;
let typedSinceVerdict = false;
// The question that was showing when the free field's line was begun.
let lineBegunAt = "";

const me = () => view.seats.find((seat) => view.you && seat.id === view.you.id);
const isDue = () => ANSWER_DUE.includes(view.awaiting);
// An appeal, a pause or any other question comes first.
const takesWords = () => Boolean(view.answer_to) && (view.awaiting === "ready" || isDue() || !view.options.length);
const answering = () => view.seats.filter((seat) => takesWords() && seat.role === "answers");
const wantsText = () => view.takes_text && view.awaiting !== "ready" && !isDue();

const isOthersQuestion = () => Boolean(me()) && !me().asked && view.seats.some((seat) => seat.asked);
// The host would refuse the rest. A phone whose player is not in the game only watches.
export function isMine(phrase) {
  if (me()) return !me().barred.includes(phrase);
  return !view.you || !view.seats.some((seat) => seat.asked);
}

// Buttons

export function phraseButton(phrase, afterwards = () => {}) {
  // The question that was shown as the finger, or the key, went down.
  let touchedFor = null;
  let keyedFor = null;
  const node = button("phrase live", phrase, async (click) => {
    const question = (click.detail ? touchedFor : keyedFor) || view.question;
    const text = node.value || phrase;
    touchedFor = keyedFor = null;
    // The second half of a double click, or a second Enter, would answer the next question.
    if (click.detail > 1 || (!click.detail && !isSettled(node))) return;
    afterwards();
    // A word that is typed but not sent would be left behind by Ready.
    if (node.classList.contains("usual") && view.awaiting === "ready") sendAnswer();
    // The host reads a theme to its end before it takes a press.
    node.classList.add("pressed");
    await sending;
    const reply = await post("press", { text, question });
    if (reply && reply.status === 422) explain(reply, "not_yours");
    node.classList.remove("pressed");
  });
  node.addEventListener("pointerdown", () => (touchedFor = view.question));
  node.addEventListener("keydown", (key) => key.repeat || (keyedFor = view.question));
  node.addEventListener("blur", () => (keyedFor = null));
  return node;
}

function drawButtons() {
  const options = (view.head_counts.length ? view.head_counts : view.options).filter(isMine);
  const wordFirst = me() && answering().includes(me()) && !me().answered && !shouts && !isMicrophoneOn();
  keep($("options"), options, phraseButton).forEach((node) => {
    node.classList.toggle("usual", node.dataset.key === view.options[0]);
    node.classList.toggle("second", Boolean(wordFirst));
  });
  $("options").classList.toggle("crowded", options.length > MOST_BIG_BUTTONS);
  const urgent = view.menu.filter((entry) => URGENT.includes(entry.intent)).map((entry) => entry.phrase);
  const extras = [...urgent, ...view.extras].filter((phrase) => !options.includes(phrase));
  keep($("extras"), extras.filter(isMine), phraseButton);
  document.body.classList.toggle("about-theme", ABOUT_THE_THEME.includes(view.awaiting));
}

// A player's own step

function stepText() {
  const player = me();
  if (!player) return "";
  const others = (seats) => ({ names: listed(view, seats), n: seats.length });
  if (answering().includes(player)) {
    const late = answering().filter((seat) => !seat.answered);
    if (!player.answered) return label(view, "steps.answer", player);
    return late.length ? label(view, "steps.waiting", others(late)) : label(view, "steps.all_in");
  }
  if (isOthersQuestion()) {
    const asked = others(view.seats.filter((seat) => seat.asked));
    return label(view, player.role === "sits_out" ? "steps.sits_out" : "steps.theirs", asked);
  }
  if (!player.asked || !view.options.length) return "";
  return label(view, `asked.${view.awaiting in view.labels.asked ? view.awaiting : "other"}`, player);
}

function drawStep(before) {
  // With nothing to do, the focus still needs somewhere to be seen.
  const idle = $("answering").hidden && !$("options").firstElementChild;
  const text = stepText() || (idle ? label(view, "steps.listen") : "");
  fill($("step"), text);
  $("step").hidden = !text;
  const wasIn = (seat) => !before || before.seats.some((each) => each.id === seat.id && each.answered);
  const arrived = answering().filter((seat) => seat.answered && !wasIn(seat) && seat !== me());
  if (arrived.length) fill($("news"), arrived.map((seat) => label(view, "has_answered", seat)).join(" "));
  else if (before && before.answer_to !== view.answer_to) fill($("news"));
  if (!me() || !me().answered || !takesWords()) return fill($("own-word"));
  if (!view.you.word) return fill($("own-word"), label(view, "word_elsewhere"));
  fill($("own-word"), label(view, "your_word"), " ", element("bdi", "", view.you.word));
}

// The secret answer

// Those whose word this screen can give: its own player's, or with no seat, anybody's.
function answerers() {
  const mayCorrect = view.kind === "lightning" || (!view.count && !isDue());
  const open = answering().filter((seat) => !seat.answered || mayCorrect || (isDue() && seat.asked));
  if (view.you) return open.filter((seat) => seat === me());
  return open.filter((seat) => !(seat.answered && view.phones.includes(seat.id)));
}

function drawAnswerField(before) {
  const field = $("answer");
  const players = answerers();
  const chooser = $("answerer");
  const newTheme = !before || before.answer_to !== view.answer_to;
  const ownerless = !view.you && players.length && !players.some((seat) => seat.id === chooser.value);
  if ((newTheme || ownerless) && isTyping(field) && (field.value || field === document.activeElement)) {
    field.blur(); // first, or a phone's keyboard puts back the word that it was composing
    field.value = "";
    remark("word_dropped");
  }
  $("answering").hidden = !players.length;
  field.type = view.you ? "text" : "password";
  chooser.hidden = Boolean(view.you);
  keep(chooser, players.map((seat) => seat.id), (id) => new Option("", id)).forEach((option, index) => {
    fill(option, players[index].name);
  });
  const waiting = players.find((seat) => !seat.answered);
  const whoIsIn = (shown) => String(shown.seats.map((seat) => seat.answered));
  if (waiting && !field.value && (newTheme || whoIsIn(before) !== whoIsIn(view))) chooser.value = waiting.id;
  const corrects = Boolean(me()) && me().answered;
  fill(field.labels[0], label(view, !view.you ? "hidden_answer" : corrects ? "correct" : "secret_word"));
  fill($("answering").lastElementChild, label(view, corrects ? "change" : "send"));
  $("answering").classList.toggle("due", Boolean(waiting) && (Boolean(view.you) || isDue()));
}

function sendAnswer() {
  const field = $("answer");
  const word = { text: field.value.replace(/^\s*=/, ""), answer_to: view.answer_to };
  // As at the keyboard, "cat, dog" is the whole team's. "1,000" is one answer.
  if (!view.you && !/\D,|,\D/.test(word.text)) word.player = $("answerer").value;
  if ($("answering").hidden || !word.text.trim()) return;
  field.value = "";
  typedSinceVerdict = true;
  shouts = false;
  sending = sending.then(async () => {
    const reply = await post("answer", word);
    if (reply && !reply.ok) explain(reply, reply.status === 409 ? "too_late" : "word_refused");
    else if (!reply && !field.value && word.answer_to === view.answer_to) field.value = word.text;
  });
}

// The free field

function drawFreeField() {
  const field = $("text");
  if (!field.value) lineBegunAt = view.question;
  // A player who is to answer has one field, which takes any word for an answer.
  $("typing").hidden = answering().includes(me()) && !field.value;
  // A half-typed answer stays hidden when the game moves on.
  const halfTyped = field.type === "password" && field.value !== "";
  const secret = takesWords() || isDue() || halfTyped || field.value.trim().startsWith("=");
  field.type = secret ? "password" : "text";
  fill(field.labels[0], label(view, wantsText() ? "reply" : "type"));
}

async function sendLine() {
  const field = $("text");
  const { value, type } = field;
  if (!value.trim()) return;
  field.value = "";
  const reply = await post("say", { text: value, question: lineBegunAt });
  if (reply && !reply.ok) explain(reply, reply.status === 409 ? "moved_on" : "not_yours");
  lineBegunAt = view.question;
  if (!(reply && reply.ok) && !field.value) Object.assign(field, { type, value });
  drawFreeField();
}

// Where this screen's next action is.
export function nextAction() {
  const unanswered = answerers().some((seat) => !seat.answered);
  const keyboardWanted = !((shouts || isMicrophoneOn()) && matchMedia("(pointer: coarse)").matches);
  if (unanswered && keyboardWanted && (view.you || isDue())) return $("answer");
  // A phone's keyboard stays up between lightning themes only if the field keeps the focus.
  if (view.step && me() && me().answered && answerers().length) return $("answer");
  const usual = $("options").querySelector(".usual") || $("options").firstElementChild;
  if (usual) return usual;
  if (wantsText() && !view.you) return $("text");
  return restingPlace();
}

export function drawControls(next) {
  const before = view;
  view = next;
  const verdictIsNew = before && view.last && view.last.id !== (before.last && before.last.id);
  if (verdictIsNew && me() && view.last.players.includes(me().id)) {
    shouts = !typedSinceVerdict && Boolean(before.answer_to);
    typedSinceVerdict = false;
  }
  drawButtons();
  drawAnswerField(before);
  drawStep(before);
  drawFreeField();
}

for (const [form, send] of [["answering", sendAnswer], ["typing", sendLine]]) {
  $(form).addEventListener("submit", (submit) => {
    submit.preventDefault();
    send();
  });
}
$("text").addEventListener("input", drawFreeField);
