// What the pointer does on the stage: pan, zoom, force bricks, and ask why.
import { $ } from "./dom.js";

const rounded = (value) => Number(value.toFixed(4));

// The pose at a place, on whole samples; `reach` widens it to a range.
export function poseAt({ extent, spacing, symbols }, place, reach = 0) {
  const { name, axes } = symbols[place.symbol];
  const coordinates = [place.x, place.y].slice(0, axes).map((value, axis) => {
    const snap = (at) => rounded(Math.min(Math.max(Math.round(at / spacing[axis]) * spacing[axis], 0), extent[axis] - spacing[axis]));
    return reach > 0 ? `${snap(value - reach)}..${snap(value + reach)}` : snap(value);
  });
  return axes === 0 ? name : `${name}(${coordinates.join(", ")})`;
}

export function attachPointer(stage, state, { give, retract, hover }) {
  const { canvas } = stage;
  const pointOf = (event) => [event.offsetX, event.offsetY];
  let drag = null;

  const givenAt = (point) =>
    state.frame.givens.findLast(({ symbol, x, y }) => {
      const [across, down] = stage.toScreen({ symbol, x: x?.[0], y: y?.[0] });
      const mine = stage.lanes || symbol === state.chosen;
      return mine && Math.hypot(across - point[0], down - point[1]) <= stage.markRadius(state.frame.symbols[symbol]);
    });

  const extendStroke = (from, to) => {
    const steps = Math.ceil(Math.hypot(to[0] - from[0], to[1] - from[1]) / Math.min(stage.scale * state.frame.spacing[0], 4));
    for (let i = 0; i <= steps; i++) {
      const place = stage.toScene(from.map((start, axis) => start + ((to[axis] - start) * i) / (steps || 1)));
      if (place) state.stroke.push(place);
    }
    stage.redraw();
  };

  canvas.onpointerdown = (event) => {
    if (!state.frame) return;
    canvas.setPointerCapture(event.pointerId);
    const draws = $("[name=tool]:checked").value === "draw" && event.button !== 1;
    drag = { start: pointOf(event), last: pointOf(event), draws, moved: false, off: event.shiftKey || event.button === 2 };
  };

  canvas.onpointermove = (event) => {
    const point = pointOf(event);
    if (!drag) return state.frame && hover(point);
    drag.moved ||= Math.hypot(point[0] - drag.start[0], point[1] - drag.start[1]) > 4;
    if (!drag.moved) return;
    hover(null);
    if (drag.draws) extendStroke(drag.last, point);
    else stage.move(point[0] - drag.last[0], point[1] - drag.last[1]);
    drag.last = point;
  };

  canvas.onpointerup = (event) => {
    if (!drag) return;
    const { moved, off } = drag;
    drag = null;
    const clicked = !moved && event.button !== 1;
    const given = clicked && givenAt(pointOf(event));
    if (given && !(off && given.on)) return retract([given.text]);
    if (given) return give([`!${given.text}`]);
    const places = clicked ? [stage.toScene(pointOf(event))].filter(Boolean) : state.stroke.splice(0);
    const poses = new Set(places.map((place) => (off ? "!" : "") + poseAt(state.frame, place)));
    if (poses.size > 0) give([...poses]);
  };

  canvas.onpointercancel = () => {
    drag = null;
    state.stroke = [];
  };
  canvas.onpointerleave = () => hover(null);
  canvas.oncontextmenu = (event) => event.preventDefault();
  const onWheel = (event) => {
    event.preventDefault();
    if (state.frame) stage.zoom(Math.exp(-event.deltaY * (event.deltaMode === 0 ? 0.002 : 0.05)), pointOf(event));
  };
  canvas.addEventListener("wheel", onWheel, { passive: false });
}
