"use strict";

const WORDS = { 1: "Bad", 2: "Poor", 3: "Fair", 4: "Good", 5: "Excellent" };
const HALF_STEPS = { ArrowLeft: -0.5, ArrowUp: -0.5, ArrowRight: 0.5, ArrowDown: 0.5 };
const SECONDS_A_CLIP = 7;
const STORE = `listening-test-${STUDY.study}`;

const $ = (id) => document.getElementById(id);
const audio = new Audio();
let state = null; // the ratings file so far
let clip = null;

// A seeded shuffle: the listener's id gives the same order after every reload.
function order(listener) {
  let seed = parseInt(listener.slice(0, 8), 16);
  const clips = [...STUDY.trials];
  for (let last = clips.length - 1; last > 0; last--) {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    const pick = Math.floor((seed / 2 ** 32) * (last + 1));
    [clips[last], clips[pick]] = [clips[pick], clips[last]];
  }
  return [...STUDY.practice, ...clips];
}

function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    $("unsaved").hidden = false;
  }
}

function restore() {
  withStorage((storage) => (state = JSON.parse(storage.getItem(STORE))));
  show();
}

function keep(next) {
  state = next;
  withStorage((storage) => storage.setItem(STORE, JSON.stringify(state)));
  show();
}

function show() {
  const screen = !state ? "welcome" : state.finished ? "done" : "trial";
  for (const section of document.querySelectorAll("section")) section.hidden = section.id !== screen;
  audio.pause();
  if (screen === "trial") showTrial();
  if (screen === "done") $("copy").value = JSON.stringify(state, null, 1) + "\n";
  $(screen).querySelector("h1").focus();
}

function showTrial() {
  const rated = Object.keys(state.scores).length;
  const practice = STUDY.practice.length;
  clip = order(state.listener)[rated];
  audio.src = `audio/${clip}.wav`;
  $("position").textContent =
    rated < practice ? `Practice ${rated + 1} of ${practice}` : `Clip ${rated - practice + 1} of ${STUDY.trials.length}`;
  Object.assign($("progress"), { max: practice + STUDY.trials.length, value: rated });
  for (const input of $("scale").elements) input.checked = false;
  $("scale").disabled = $("next").disabled = true;
  tell("Play", "Listen to the whole clip, then choose a score.");
}

function tell(button, status) {
  $("play").textContent = button;
  $("status").textContent = status;
}

function play() {
  if (audio.error) audio.load();
  audio.currentTime = 0;
  audio.play().catch(() => {}); // the error event reports a missing clip; a refused autoplay leaves the button
}

const chosen = () => Number($("scale").querySelector(":checked")?.value);

function choose(score) {
  const input = $("scale").querySelector(`[value="${score}"]:enabled`);
  input?.focus();
  input?.click();
}

function next() {
  if ($("next").disabled) return;
  const scores = { ...state.scores, [clip]: chosen() };
  const isLast = Object.keys(scores).length === STUDY.practice.length + STUDY.trials.length;
  keep({ ...state, finished: isLast ? new Date().toISOString() : null, scores });
  if (!isLast) play();
}

audio.onplaying = () => tell("Play from the start", "Playing…");
audio.onerror = () => tell("Try again", "This clip did not load. Check the connection, or unpack the whole zip.");
audio.ontimeupdate = audio.onemptied = () => $("play").style.setProperty("--played", audio.currentTime / audio.duration || 0);
audio.onended = () => {
  // Media keys can skip to the end.
  const { played } = audio;
  if (played.length && played.end(0) - played.start(0) > audio.duration - 0.2) $("scale").disabled = false;
  tell("Play again", $("scale").disabled ? "Part of the clip was skipped. Play it again." : "Choose a score.");
};

$("begin").onsubmit = (event) => {
  event.preventDefault();
  const listener = [...crypto.getRandomValues(new Uint32Array(2))].map((n) => n.toString(16).padStart(8, "0")).join("");
  keep({ format: STUDY.format, study: STUDY.study, listener, name: $("name").value.trim(), finished: null, scores: {} });
  $("begin").reset();
};
$("play").onclick = play;
$("next").onclick = next;
$("scale").onchange = () => ($("next").disabled = false);
$("save").onclick = () => {
  const href = URL.createObjectURL(new Blob([$("copy").value], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: `ratings-${state.listener}.json` }).click();
};
$("clear").onclick = () => confirm("Clear your ratings from this browser?") && keep(null);

document.onkeydown = (event) => {
  if ($("trial").hidden || event.ctrlKey || event.metaKey || event.altKey) return;
  const { key, target } = event;
  if (key === " " && target !== $("next")) play();
  else if (key === "Enter" && !(target === $("play") && $("next").disabled)) next();
  else if (key in WORDS) choose(key);
  else if (key in HALF_STEPS) choose(chosen() + HALF_STEPS[key] || 3);
  else return;
  event.preventDefault();
};
window.onstorage = (event) => event.key === STORE && restore(); // a second tab must not write over the first

for (let score = 1; score <= 5; score += 0.5) {
  $("scale").insertAdjacentHTML(
    "beforeend",
    `<label><input type="radio" name="score" value="${score}"><b>${score}</b> <small>${WORDS[score] ?? ""}</small></label>`,
  );
}
const count = STUDY.practice.length + STUDY.trials.length;
$("count").textContent = count;
$("minutes").textContent = `${Math.max(2, Math.round((count * SECONDS_A_CLIP) / 60))} minutes`;
$("unready").hidden = true;
restore();
