// Text reaches the page through textContent alone, so a name is never markup.

export const $ = (selector) => document.querySelector(selector);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const span = (className, textContent) => element("span", { className, textContent });

// As in the pictures that sgc writes.
const colours = [
  [255, 196, 0], [0, 200, 255], [255, 90, 120], [90, 230, 110], [200, 140, 255],
  [255, 135, 50], [70, 130, 255], [220, 245, 90], [255, 130, 230], [60, 235, 205],
];
export const rgbOf = (symbol) => colours[symbol % colours.length];
export const colourOf = (symbol) => `rgb(${rgbOf(symbol)})`;

export function coloured(node, symbol) {
  node.style.setProperty("--colour", colourOf(symbol));
  return node;
}

export function numberText(value) {
  if (Math.abs(value) >= 1000) return Math.round(value).toLocaleString("en");
  return value !== 0 && Math.abs(value) < 0.001 ? value.toExponential(1) : String(Number(value.toPrecision(3)));
}
