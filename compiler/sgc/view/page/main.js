import { $ } from "./dom.js";
import { imageLayer, mapLayer, objectsOf } from "./layers.js";
import { makeSliders, placeWhy, showGivens, showNumbers, showSymbols, showWhy } from "./panel.js";
import { attachPointer, poseAt } from "./pointer.js";
import { post, Queue } from "./server.js";
import { Stage } from "./stage.js";

const pollMs = 150;
const hoverMs = 60;

const state = {
  frame: null,
  image: null,
  maps: [],
  objects: [],
  scene: [],
  stroke: [],
  why: null,
  chosen: 0,
  hidden: new Set(),
  shows: (symbol) => !state.hidden.has(state.frame.symbols[symbol].name),
};
const stage = new Stage(state);
const queue = new Queue(showFailure);
let noticeTimer, hoverTimer, pointer;
let seed = 0;

function showFailure(error) {
  $("#notice").textContent = error instanceof TypeError ? "sgc is not answering. Is it still running?" : error.message;
  $("#notice").hidden = false;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => ($("#notice").hidden = true), 5000);
  if (state.frame) showNumbers(state.frame.numbers);
  stage.redraw();
}

const change = (path, request, key) => queue.add(key, async () => show(await post(path, request)));
const give = (poses) => change("give", { poses });
const retract = (poses) => change("retract", { poses });

function showChoice() {
  showSymbols(state, showChoice);
  stage.redraw();
}

function showText(selector, text) {
  $(selector).hidden = !text;
  $(`${selector} pre`).textContent = text;
}

async function show(frame) {
  const before = state.frame;
  const reloaded = frame.loads !== before?.loads;
  if (reloaded || frame.images !== before.images) state.image = imageLayer(await post("image"), frame.axes);
  state.frame = frame;
  state.maps = frame.symbols.map((_, index) => mapLayer(frame, index));
  state.scene = frame.scene ? objectsOf(frame, frame.scene) : [];
  if (reloaded) {
    const named = frame.symbols.findIndex(({ name }) => name === before?.symbols[state.chosen].name);
    state.chosen = named >= 0 ? named : Math.max(frame.symbols.findIndex(({ terminal }) => terminal), 0);
    state.objects = [];
    makeSliders(frame.numbers, (setting) => change("set", setting, `set ${setting.rule ?? setting.name}`));
  }
  if (String(frame.extent) !== String(before?.extent)) stage.fit();

  $("#name").textContent = frame.name.split("/").pop();
  $("#name").title = frame.name;
  document.title = `${$("#name").textContent} · sgc`;
  $("#input").textContent = `${frame.imageName.split("/").pop() || "no image"}, ${frame.size.replaceAll("x", "×")}`;
  $("#status").textContent = `${frame.sweeps} sweeps, ${frame.ms.toFixed(1)} ms${frame.converged ? "" : ", not converged"}`;
  $("#unsample").hidden = !frame.scene && frame.imageName !== "a sample";
  $("#show-scene").parentElement.hidden = !frame.scene;
  $("#notice").hidden = true;
  showText("#errors", frame.errors);
  showText("#advice", frame.advice);
  showNumbers(frame.numbers);
  showGivens(frame.givens, retract);
  showChoice();
  queue.add("parse", showParse, { urgent: false });
  hover(pointer);
}

async function showParse() {
  const answer = await post("parse");
  state.objects = objectsOf(answer, answer.objects).filter(({ symbol }) => symbol < state.frame.symbols.length);
  $("#census").textContent = answer.census;
  stage.redraw();
}

function setWhy(why) {
  state.why = why;
  showWhy(why);
  if (why) placeWhy(pointer);
  stage.redraw();
}

// Asks once the pointer rests, about the likeliest brick within a few pixels of it.
function hover(point) {
  pointer = point;
  clearTimeout(hoverTimer);
  if (state.why) setWhy(null);
  const ask = async () => {
    const place = pointer === point && stage.toScene(point);
    if (!place) return;
    const why = await post("why", { pose: poseAt(state.frame, place, 4 / stage.scale) });
    if (pointer === point) setWhy(why);
  };
  if (point) hoverTimer = setTimeout(() => queue.add("why", ask, { urgent: false }), hoverMs);
}

async function poll() {
  const { revision } = await post("poll");
  if (revision !== state.frame?.revision) await show(await post("frame"));
}

attachPointer(stage, state, { give, retract, hover });
$("#fit").onclick = () => stage.fit();
$("#reset").onclick = () => change("reset");
$("#retract-all").onclick = () => retract(state.frame.givens.map(({ text }) => text));
$("#sample").onclick = () => change("sample", { seed: seed++ });
$("#unsample").onclick = () => change("sample");
$("nav").onchange = () => stage.redraw();
$("#give").onsubmit = (event) => {
  event.preventDefault();
  queue.add(null, async () => {
    await show(await post("give", { poses: [$("#pose").value] }));
    $("#pose").value = "";
  });
};
queue.add("poll", poll);
setInterval(() => queue.add("poll", poll, { urgent: false }), pollMs);
