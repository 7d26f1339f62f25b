// Draws the image, the marginals, the parse and the givens. With fewer than two axes, each symbol has a lane.
import { $, colourOf } from "./dom.js";

const margin = 24;

export class Stage {
  canvas = $("canvas");
  #pen = this.canvas.getContext("2d");
  #due = false;
  #fitted = true;
  #origin = [0, 0];
  scale = 1;

  constructor(state) {
    this.state = state;
    new ResizeObserver(() => (this.#fitted ? this.fit() : this.redraw())).observe(this.canvas);
  }

  get lanes() {
    return this.state.frame.axes < 2;
  }

  get #laneHeight() {
    return (this.canvas.clientHeight - 2 * margin) / (this.state.frame.symbols.length + 1);
  }

  fit() {
    if (!this.state.frame) return;
    const { extent, spacing } = this.state.frame;
    const room = [this.canvas.clientWidth, this.canvas.clientHeight];
    const scales = room.map((length, axis) => Math.max(length - 2 * margin, 1) / extent[axis]);
    this.scale = this.lanes ? scales[0] : Math.min(...scales);
    this.#origin = room.map((length, axis) => (length - (extent[axis] - spacing[axis]) * this.scale) / 2);
    this.#fitted = true;
    this.redraw();
  }

  move(dx, dy) {
    this.#origin = [this.#origin[0] + dx, this.#origin[1] + dy];
    this.#fitted = false;
    this.redraw();
  }

  zoom(factor, about) {
    const { extent, spacing } = this.state.frame;
    const scale = Math.min(Math.max(this.scale * factor, 50 / Math.max(...extent)), 200 / spacing[0]);
    const [dx, dy] = about.map((at, axis) => (at - this.#origin[axis]) * (1 - scale / this.scale));
    this.scale = scale;
    this.move(dx, dy);
  }

  toScreen({ symbol, x, y }) {
    const down = this.lanes ? margin + (symbol + 1.5) * this.#laneHeight : this.#origin[1] + y * this.scale;
    return [this.#origin[0] + x * this.scale, down];
  }

  // The symbol and the place that a point of the canvas stands for, or null.
  toScene(point) {
    const { extent, spacing, symbols } = this.state.frame;
    const symbol = this.lanes ? Math.floor((point[1] - margin) / this.#laneHeight) - 1 : this.state.chosen;
    const at = point.map((value, axis) => (value - this.#origin[axis]) / this.scale).slice(0, this.lanes ? 1 : 2);
    if (!symbols[symbol] || at.some((value, axis) => value < -spacing[axis] / 2 || value >= extent[axis] - spacing[axis] / 2))
      return null;
    const [x, y = 0] = at.map((value) => Math.max(value, 0));
    return { symbol, x, y };
  }

  redraw() {
    if (this.#due || !this.state.frame) return;
    this.#due = true;
    requestAnimationFrame(() => {
      this.#due = false;
      this.#draw();
    });
  }

  #draw() {
    const { canvas, state } = this;
    const pen = this.#pen;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.lineCap = pen.lineJoin = "round";
    const maps = $("#show-maps").checked ? state.maps.map((map, i) => [map, i]).filter(([, i]) => state.shows(i)) : [];
    const image = $("#show-image").checked ? state.image : null;
    pen.save();
    if (this.lanes) this.#drawLanes(image, maps);
    else this.#drawPlane(image, maps);
    pen.restore();
    if ($("#show-scene").checked) this.#drawObjects(state.scene, () => "#ffffffb0");
    if ($("#show-parse").checked) this.#drawObjects(state.objects, colourOf);
    state.frame.givens.forEach((given) => this.#drawGiven(given));
    state.stroke.forEach((place) => this.#dot(this.toScreen(place), 3, colourOf(place.symbol)));
    if (state.why) this.#drawSupports(state.why);
  }

  #drawPlane(image, maps) {
    const pen = this.#pen;
    const { extent, spacing, symbols } = this.state.frame;
    const whole = [...this.toScreen({ x: -spacing[0] / 2, y: -spacing[1] / 2 }), extent[0] * this.scale, extent[1] * this.scale];
    pen.rect(...whole);
    pen.strokeStyle = "#39435a";
    pen.lineWidth = 2;
    pen.stroke();
    pen.fill();
    pen.clip();
    pen.imageSmoothingEnabled = this.scale * spacing[0] < 3;
    pen.globalAlpha = maps.length > 0 ? 0.5 : 1;
    if (image) pen.drawImage(image.bitmap, ...whole);
    const isChosen = (index) => index === this.state.chosen;
    for (const [{ bitmap }, index] of maps.toSorted(([, one], [, other]) => isChosen(one) - isChosen(other))) {
      pen.globalAlpha = isChosen(index) ? 0.9 : 0.6;
      const { step, axes } = symbols[index];
      const corner = this.toScreen({ x: -step / 2, y: -step / 2 });
      const along = (axis, count) => (axis < axes ? [corner[axis], count * step * this.scale] : [whole[axis], whole[axis + 2]]);
      const [[left, width], [top, height]] = [along(0, bitmap.width), along(1, bitmap.height)];
      pen.imageSmoothingEnabled = this.scale * step < 3 || step !== spacing[0];
      pen.drawImage(bitmap, left, top, width, height);
    }
  }

  #drawLanes(image, maps) {
    const pen = this.#pen;
    const { extent, spacing, symbols } = this.state.frame;
    const plot = (heights, step, lane, colour, filled) => {
      const base = margin + (lane + 1) * this.#laneHeight - 8;
      const across = (i) => this.toScreen({ symbol: 0, x: i * step - spacing[0] / 2 })[0];
      pen.beginPath();
      if (filled) pen.moveTo(across(0), base);
      heights.forEach((height, i) => [i, i + 1].forEach((edge) => pen.lineTo(across(edge), base - height * (this.#laneHeight - 30))));
      if (filled) pen.lineTo(across(heights.length), base);
      pen.strokeStyle = pen.fillStyle = colour;
      pen.globalAlpha = 0.45;
      if (filled) pen.fill();
      pen.globalAlpha = 1;
      pen.stroke();
    };
    if (image) plot(image.heights, spacing[0], 0, "#c5cddd", false);
    pen.font = "12px ui-monospace, monospace";
    for (const [{ heights }, index] of maps) {
      plot(heights, symbols[index].axes > 0 ? symbols[index].step : extent[0], index + 1, colourOf(index), true);
      pen.fillText(symbols[index].name, margin, margin + (index + 1) * this.#laneHeight + 14);
    }
  }

  #line(from, to) {
    this.#pen.beginPath();
    this.#pen.moveTo(...from);
    this.#pen.lineTo(...to);
    this.#pen.stroke();
  }

  #dot([x, y], radius, fill, outline) {
    const pen = this.#pen;
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fillStyle = fill ?? "transparent";
    pen.strokeStyle = outline ?? "transparent";
    pen.fill();
    pen.stroke();
  }

  // A curve is a chain of short links; dots on its every step would hide it.
  #drawObjects(objects, colour) {
    const pen = this.#pen;
    const isNear = (one, other) => Math.hypot(one.x - other.x, one.y - other.y) < 2 * this.state.frame.symbols[one.symbol].step;
    const inChain = new Set();
    for (const object of objects) {
      const parent = objects[object.parent];
      if (parent && isNear(object, parent) && (parent.symbol === object.symbol || inChain.has(parent))) inChain.add(object).add(parent);
    }
    const crowded = objects.length > 200;
    for (const object of objects) {
      if (!this.state.shows(object.symbol)) continue;
      const [at, parent] = [this.toScreen(object), objects[object.parent]];
      pen.globalAlpha = 0.3 + 0.7 * Math.min(object.probability, 1);
      pen.strokeStyle = colour(object.symbol);
      pen.lineWidth = 1.5;
      if (parent && (parent.x !== object.x || parent.y !== object.y)) this.#line(this.toScreen(parent), at);
      if (object.width > 0 && !this.lanes) {
        const [width, height] = [object.width * this.scale, object.height * this.scale];
        pen.beginPath();
        pen.roundRect(at[0] - width / 2, at[1] - height / 2, width, height, 6);
        pen.stroke();
      }
      if (!crowded && !inChain.has(object) && !inChain.has(parent)) this.#dot(at, 4, colour(object.symbol), "#000");
    }
    pen.globalAlpha = 1;
  }

  #drawGiven({ symbol, on, x, y }) {
    const pen = this.#pen;
    const { extent, symbols } = this.state.frame;
    const [from, to] = [0, 1].map((end) => this.toScreen({ symbol, x: x?.[end] ?? end * extent[0], y: y?.[end] ?? end * extent[1] }));
    const radius = this.markRadius(symbols[symbol]);
    pen.beginPath();
    pen.roundRect(from[0] - radius, from[1] - radius, to[0] - from[0] + 2 * radius, to[1] - from[1] + 2 * radius, radius);
    for (const [width, colour] of [[4, "#000a"], [2, on ? "#fff" : "#ff5a5a"]]) {
      pen.lineWidth = width;
      pen.strokeStyle = colour;
      pen.stroke();
    }
    if (!on) this.#line([from[0] - 0.7 * radius, from[1] - 0.7 * radius], [to[0] + 0.7 * radius, to[1] + 0.7 * radius]);
  }

  markRadius({ step }) {
    return Math.min(Math.max(0.35 * step * this.scale, 4), 8) + (step > 1 ? 3 : 0);
  }

  #drawSupports({ subject, parents, children }) {
    const at = this.toScreen(subject);
    this.#pen.lineWidth = 1.5;
    for (const support of [...parents, ...children].filter(({ given }) => !given)) {
      this.#pen.strokeStyle = "#ffffff90";
      this.#line(at, this.toScreen(support));
      this.#dot(this.toScreen(support), 2.5, "#fff");
    }
    this.#dot(at, 6, null, "#fff");
  }
}
