// Text reaches the page as text nodes alone, so a name is never markup.

const $ = (selector) => document.querySelector(selector);
const colours = ["#ffc400", "#00c8ff", "#ff5a78", "#5ae66e", "#c88cff", "#ff8732", "#dcf55a", "#ff82e6", "#3cebcd"];
const hints = {
  existence: "The region is the white frame. Anything that is partly visible in it counts.",
  uniqueness: "The region is the white frame. Anything that is partly visible in it counts.",
  attribute: "A coloured frame is the region in which its object was the only new one.",
  relationship: "A coloured frame is the region in which its object was the only new one.",
};

let state = null;
let shownPhoto = null;
let busy = false;

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

async function post(path, request) {
  const response = await fetch(path, { method: "POST", body: JSON.stringify(request) }).catch(() => {
    throw new Error("sgc is not running, so nothing has changed");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

async function drawPhoto(test) {
  const canvas = $("canvas");
  shownPhoto = null;
  canvas.width = 0;
  const bytes = new Uint8ClampedArray(await (await post("/photo", { test })).arrayBuffer());
  const start = bytes.indexOf(10) + 1;
  [canvas.width, canvas.height] = String.fromCharCode(...bytes.subarray(0, start)).split(" ").map(Number);
  canvas.getContext("2d").putImageData(new ImageData(bytes.subarray(start), canvas.width), 0, 0);
  shownPhoto = test;
}

function place(node, [x0, y0, x1, y1]) {
  const percent = (length, whole) => `${(100 * length) / whole}%`;
  node.style.left = percent(x0, state.width);
  node.style.top = percent(y0, state.height);
  node.style.width = percent(x1 - x0, state.width);
  node.style.height = percent(y1 - y0, state.height);
  return node;
}

function objectFrame({ name, region, attribute }, index) {
  const { object, other, type } = state.question ?? {};
  const frame = element("div", "", element("span", "", attribute ? `${name} (${attribute})` : name));
  const asked = name === object || name === other;
  frame.classList.toggle("asked", asked);
  frame.classList.toggle("idle", state.question !== null && !asked && name.replace(/ \d+$/, "") !== type);
  frame.classList.toggle("right", region[0] > 0.7 * state.width);
  frame.style.setProperty("--colour", colours[index % colours.length]);
  // Names that would cover each other go one under another.
  const near = (earlier) => earlier.region[1] === region[1] && Math.abs(earlier.region[0] - region[0]) < state.width / 5;
  frame.style.setProperty("--row", state.objects.slice(0, index).filter(near).length);
  return place(frame, region);
}

function render() {
  const { question, history } = state;
  const last = state.test + 1 === state.tests;
  $("#question").textContent = question?.text ?? "This test is complete.";
  $("#hint").textContent = hints[question?.kind] ?? (last ? "This is the last image. Ctrl-C in the terminal stops." : "Press → for the next image.");
  $("#frame").style.setProperty("--aspect", state.width / state.height);
  $("#region").hidden = !question?.region;
  if (question?.region) place($("#region"), question.region);
  $("#objects").replaceChildren(...state.objects.map(objectFrame));
  $("#place").textContent = `Image ${state.test + 1} of ${state.tests}`;
  $("#name").textContent = $("#name").title = state.name;
  $("#history").replaceChildren(...history.map(({ text, answer }) => element("li", "", `${text} `, element("strong", answer, answer))));
  $("#history").scrollTop = $("#history").scrollHeight;
  $("#saved").textContent = `Answers saved: ${history.length}`;
  for (const id of ["#true", "#false", "#ambiguous"]) $(id).disabled = !question || shownPhoto !== state.test;
  $("#undo").disabled = history.length === 0;
  $("#previous").disabled = state.test === 0;
  $("#next").disabled = last;
}

async function show(path, request) {
  state = await (await post(path, request)).json();
  try {
    if (shownPhoto !== state.test) await drawPhoto(state.test);
  } finally {
    render();
  }
}

// One request at a time: a key that is pressed meanwhile would answer a question that nobody has seen.
async function act(path, request) {
  if (busy) return;
  busy = true;
  try {
    await show(path, request);
    $("#notice").hidden = true;
  } catch (error) {
    if (state) await show("/state", { test: state.test }).catch(() => {});
    $("#notice").textContent = error.message;
    $("#notice").hidden = false;
  }
  busy = false;
}

const here = () => ({ test: state.test, revision: state.revision, step: state.history.length });
for (const answer of ["true", "false", "ambiguous"]) $(`#${answer}`).onclick = () => act("/answer", { ...here(), answer });
$("#undo").onclick = () => act("/undo", here());
$("#previous").onclick = () => act("/state", { test: state.test - 1 });
$("#next").onclick = () => act("/state", { test: state.test + 1 });

addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const buttons = [...document.querySelectorAll("[aria-keyshortcuts]")];
  buttons.find((button) => button.getAttribute("aria-keyshortcuts").split(" ").includes(key))?.click();
});

act("/state", {});
