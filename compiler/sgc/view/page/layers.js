// Turns the arrays that sgc sends into things to draw.
import { rgbOf } from "./dom.js";

function bitmap(width, height, levels, colourOfLevel) {
  const table = new Uint32Array(new Uint8ClampedArray(Array.from({ length: 256 }, (_, i) => colourOfLevel(i)).flat()).buffer);
  const pixels = new Uint32Array(levels.length);
  for (let i = 0; i < levels.length; i++) pixels[i] = table[levels[i]];
  return canvasOf(width, height, pixels);
}

// The levels are all the reds, then the greens, then the blues.
function colourBitmap(width, height, levels) {
  const count = width * height;
  const pixels = new Uint8Array(4 * count).fill(255);
  for (let channel = 0; channel < 3; channel++)
    for (let i = 0; i < count; i++) pixels[4 * i + channel] = levels[channel * count + i];
  return canvasOf(width, height, pixels);
}

function canvasOf(width, height, pixels) {
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(pixels.buffer), width), 0, 0);
  return canvas;
}

// A layer has `heights` from 0 to 1 for a plot, or a `bitmap`.
export function imageLayer(answer, axes) {
  if (!answer.levels) return null;
  const levels = answer.array(Uint8Array, answer.levels);
  if (axes < 2) return { heights: Float32Array.from(levels, (level) => level / 255) };
  if (levels.length > answer.width * answer.height) return { bitmap: colourBitmap(answer.width, answer.height, levels) };
  return { bitmap: bitmap(answer.width, answer.height, levels, (level) => [level, level, level, 255]) };
}

// A faint map is brightened until its peak shows, unless it is as flat as a prior.
export function mapLayer(frame, index) {
  const { width, height, peak, expected, levels: place } = frame.symbols[index];
  const levels = frame.array(Uint8Array, place);
  const full = Math.min(1, Math.max(peak, (100 * expected) / levels.length)) || 1;
  const share = (level) => ((level / 255) ** 2 * peak) / full;
  if (frame.axes < 2) return { heights: Float32Array.from(levels, share) };
  return { bitmap: bitmap(width, height, levels, (level) => [...rgbOf(index), 255 * share(level) ** 0.65]) };
}

export function objectsOf(answer, place) {
  const rows = answer.array(Float32Array, place);
  return Array.from({ length: rows.length / 7 }, (_, i) => {
    const [symbol, x, y, probability, parent, width, height] = rows.subarray(7 * i, 7 * i + 7);
    return { symbol, x, y, probability, parent, width, height };
  });
}
