// The side panel, and the card that says why a brick is on.
import { $, coloured, element, numberText, span } from "./dom.js";

const mostGivensListed = 60;

export function showSymbols(state, onChange) {
  const rows = state.frame.symbols.map(({ name, expected, peak }, index) => {
    const shown = element("input", { type: "checkbox", checked: state.shows(index), title: `Show ${name}` });
    shown.onchange = () => {
      state.hidden[shown.checked ? "delete" : "add"](name);
      onChange();
    };
    const choose = element("button", { title: `The peak is ${numberText(peak)}` }, span("label", name), span("value", numberText(expected)));
    choose.onclick = () => {
      state.chosen = index;
      onChange();
    };
    return coloured(element("li", { className: index === state.chosen ? "chosen" : "" }, shown, choose), index);
  });
  $("#symbols").replaceChildren(...rows);
  const { name, axes } = state.frame.symbols[state.chosen];
  $("#chosen").textContent = state.frame.axes < 2 ? "a brick" : name;
  $("#pose").placeholder = `or type !${name}${["", "(10..20)", "(10..20, 5)", "(10..20, 5, 5)"][axes]}`;
}

// A range round the number as written. A rule's stays off 0 and 1, where its rivals would lose their proportions.
function rangeOf({ value, rule, param }) {
  if (rule) return { min: 0.001, max: 0.999, step: 0.001 };
  if (value > 0 && value < 0.01) return { min: Math.log10(value) - 2, max: Math.log10(value) + 2, step: 0.05, logarithmic: true };
  const [low, high] = value === 0 ? [-1, 1] : [Math.min(0, 2 * value), Math.max(0, 2 * value)];
  const step = Number.isInteger(value) && value !== 0 && !param ? 1 : 10 ** Math.floor(Math.log10((high - low) / 100));
  return { min: Math.floor(low / step) * step, max: value > 0 && value < 1 ? Math.min(high, 1) : high, step };
}

export function makeSliders(numbers, onInput) {
  $("#numbers-section").hidden = numbers.length === 0;
  const sliders = numbers.map((number) => {
    const input = element("input", { type: "range", ...rangeOf(number) });
    const value = span("value", "");
    input.oninput = () => {
      const chosen = Number((input.logarithmic ? 10 ** input.valueAsNumber : input.valueAsNumber).toPrecision(input.logarithmic ? 3 : 9));
      value.textContent = numberText(chosen);
      onInput({ name: number.name, rule: number.rule, value: chosen });
    };
    const name = number.name.replace(/\s+/g, " ");
    return element("label", { title: name }, element("div", {}, span("label", name), value), input);
  });
  $("#numbers").replaceChildren(...sliders);
}

// The slider in the user's hand stays where it is.
export function showNumbers(numbers) {
  [...$("#numbers").children].forEach((slider, i) => {
    const input = slider.querySelector("input");
    if (!input.matches(":active")) input.value = input.logarithmic ? Math.log10(numbers[i].value) : numbers[i].value;
    slider.querySelector(".value").textContent = numberText(numbers[i].value);
  });
}

export function showGivens(givens, onRetract) {
  const chips = givens.slice(-mostGivensListed).map(({ text, symbol }) => {
    const button = element("button", { textContent: text, title: "Retract", onclick: () => onRetract([text]) });
    return element("li", {}, coloured(button, symbol));
  });
  if (givens.length > chips.length) chips.unshift(element("li", {}, `${givens.length - chips.length} more,`));
  $("#givens").replaceChildren(...chips);
  $("#retract-all").hidden = givens.length === 0;
}

export function showWhy(why) {
  const card = $("#why");
  card.hidden = !why;
  if (!why) return;
  const { subject, root, parents, children } = why;
  const row = (role, label, nats) => element("div", {}, span("role", role), span("label", label), span("value", nats));
  const support = (role) => ({ name, symbol, nats, given }) => coloured(row(role, given ? `${name}, given` : name, nats), symbol);
  const head = element("div", { className: "head" }, span("label", subject.name), span("value", subject.given ? "given" : `p = ${numberText(subject.probability)}`));
  card.replaceChildren(
    coloured(head, subject.symbol),
    row("prior", "as a root", root),
    row("own", "evidence", subject.evidence),
    ...parents.map(support("parent")),
    ...children.map(support("child")),
    element("p", {}, "Nats. A neighbour: the log odds lost without it."),
  );
}

// Beside the pointer, on whichever side has room.
export function placeWhy([x, y]) {
  const [card, stage] = [$("#why"), $("#stage")];
  const beside = (at, size, room) => `${Math.max(at + 28 + size < room ? at + 28 : at - 28 - size, 4)}px`;
  card.style.left = beside(x, card.offsetWidth, stage.clientWidth);
  card.style.top = beside(y, card.offsetHeight, stage.clientHeight);
}
