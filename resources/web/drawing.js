// Draws a recorded frame, at the resolution of the screen.

import { html } from "./dom.js";
import { areTwins, marksOf, slid, turned } from "./tweening.js";

const [RECT, ELLIPSE, POLYLINE, POLYGON, PATH, TEXT] = [0, 1, 2, 3, 4, 5];
const MOST_PIXELS = 4096;
const LARGEST_THICKENED = 64;

/** @type {WeakMap<object, Path2D>} */
const outlines = new WeakMap();

/** A canvas that keeps its reel's shape, inside whatever room its element has. */
export class Picture {
  constructor() {
    this.canvas = html("canvas");
    this.element = html("div", { class: "picture", role: "img" }, this.canvas);
    /** @type {Reel | null} */
    this.reel = null;
    this.frame = 0;
    this.other = 0;
    this.share = 0;
    this.slides = true;
    this.spare = html("canvas");
    new ResizeObserver(() => this.fit()).observe(this.element);
    visualViewport?.addEventListener("resize", () => this.element.isConnected && this.fit());
  }

  /**
   * @param {Reel} reel
   * @param {number} frame
   * @param {number} other A frame to move towards, by this share of the way.
   */
  show(reel, frame = 0, other = frame, share = 0) {
    const isNew = reel !== this.reel;
    const isSame = !isNew && frame === this.frame && other === this.other;
    if (isSame && share === this.share) return;
    if (!isSame) this.slides = other === frame || areTwins(reel, frame, other, fixedPart);
    [this.reel, this.frame, this.other, this.share] = [reel, frame, other, share];
    if (isNew) this.element.style.setProperty("--shape", String(reel.size[0] / reel.size[1]));
    isNew ? this.fit() : this.draw();
  }

  fit() {
    if (!this.reel) return;
    const [wide, tall] = this.reel.size;
    const room = this.element.getBoundingClientRect();
    const width = Math.floor(Math.min(room.width, (room.height * wide) / tall + 0.5));
    const density = devicePixelRatio * (visualViewport?.scale ?? 1);
    this.canvas.style.width = `${width}px`;
    this.canvas.width = Math.min(Math.round(width * density), MOST_PIXELS);
    this.canvas.height = Math.round((this.canvas.width * tall) / wide);
    this.draw();
  }

  /** Frames that cannot slide into each other dissolve. */
  draw() {
    const { canvas, spare, reel, frame, other, share } = this;
    const [c, aside] = [canvas.getContext("2d"), spare.getContext("2d")];
    if (!c || !aside || !reel || !canvas.width) return;
    const zoom = canvas.width / reel.size[0];
    c.clearRect(0, 0, canvas.width, canvas.height);
    if (this.slides) {
      drawFrame(c, reel, zoom, frame, other, share);
      return;
    }
    if (spare.width !== canvas.width) [spare.width, spare.height] = [canvas.width, canvas.height];
    c.save();
    c.globalCompositeOperation = "lighter";
    for (const each of [frame, other]) {
      aside.clearRect(0, 0, spare.width, spare.height);
      drawFrame(aside, reel, zoom, each, each, 0);
      c.globalAlpha = each === frame ? 1 - share : share;
      c.drawImage(spare, 0, 0);
    }
    c.restore();
  }
}

/** @param {Mark} mark */
function fixedPart(mark) {
  return mark[0] === TEXT ? 6 : mark[0] === PATH ? 4 : mark.length;
}

/**
 * @param {CanvasRenderingContext2D} c
 * @param {Reel} reel
 * @param {number} zoom
 * @param {number} frame
 * @param {number} other
 * @param {number} share
 */
function drawFrame(c, reel, zoom, frame, other, share) {
  /** @param {number} place */
  const moveTo = (place, twin = place) => {
    const [a, b, cc, d, e, f, opacity] =
      twin === place ? reel.places[place] : turned(reel.places[place], reel.places[twin], share);
    c.setTransform(a * zoom, b * zoom, cc * zoom, d * zoom, e * zoom, f * zoom);
    c.globalAlpha = opacity;
  };
  /** @param {number} clip */
  const clipTo = (clip) => {
    if (clip < 0) return;
    const [place, ...box] = reel.clips[clip];
    clipTo(reel.places[place][7]);
    moveTo(place);
    c.beginPath();
    c.rect(...box);
    c.clip();
  };
  let clipped = -1;
  c.save();
  const twins = marksOf(reel, other);
  for (const [at, number] of marksOf(reel, frame).entries()) {
    const twin = reel.marks[twins[at]];
    const mark = twins[at] === number ? twin : slid(reel.marks[number], twin, share);
    if (reel.places[mark[1]][7] !== clipped) {
      clipped = reel.places[mark[1]][7];
      c.restore();
      c.save();
      clipTo(clipped);
    }
    moveTo(mark[1], twin[1]);
    (mark[0] === TEXT ? drawText : drawShape)(c, reel, mark);
  }
  c.restore();
}

/**
 * Where the typeface lacks a letter, another is used, and the text is fitted to the room that it had.
 * @param {CanvasRenderingContext2D} c
 * @param {Reel} reel
 * @param {Mark} mark
 */
function drawText(c, reel, mark) {
  const [x, y, size, bold, width] = /** @type {number[]} */ (mark.slice(4));
  const text = String(mark[9]);
  c.font = `${bold ? 600 : 400} ${size}px Inter, system-ui, sans-serif`;
  c.textRendering = "geometricPrecision";
  c.textAlign = "center";
  c.fillStyle = reel.pens[mark[3]][0];
  c.fillText(text, x + width / 2, y, width + 0.5);
  const thicker = thickening(size * (bold ? 0.135 : 0.087));
  const { a, b } = c.getTransform();
  if (thicker <= 0 || size * Math.hypot(a, b) > LARGEST_THICKENED) return;
  [c.strokeStyle, c.lineWidth, c.lineJoin] = [c.fillStyle, thicker, "round"];
  c.setLineDash([]);
  c.strokeText(text, x + width / 2, y, width + 0.5);
}

/**
 * In the app, FreeType thickens the thin stems of small type. This is its curve, in pixels.
 * @param {number} stem
 */
function thickening(stem) {
  return 0.275 * Math.min(1, (2.333 - stem) / 0.667);
}

/**
 * @param {CanvasRenderingContext2D} c
 * @param {Reel} reel
 * @param {Mark} mark
 */
function drawShape(c, reel, mark) {
  const [kind, , fill, pen, first] = mark;
  const key = kind === PATH ? reel.paths[Number(first)] : mark;
  const shape = outlines.get(key) ?? outlineOf(reel, mark);
  outlines.set(key, shape);
  if (fill >= 0) {
    c.fillStyle = reel.fills[fill];
    c.fill(shape, kind === PATH ? reel.paths[Number(first)][1] : "evenodd");
  }
  if (pen >= 0) {
    [c.strokeStyle, c.lineWidth, c.lineJoin] = reel.pens[pen];
    c.lineCap = "round";
    c.setLineDash(reel.pens[pen][3]);
    c.stroke(shape);
  }
}

/**
 * @param {Reel} reel
 * @param {Mark} mark
 */
function outlineOf(reel, mark) {
  const [kind] = mark;
  const n = /** @type {number[]} */ (mark.slice(4));
  const shape = new Path2D(kind === PATH ? reel.paths[n[0]][0] : undefined);
  if (kind === RECT) shape.roundRect(n[0], n[1], n[2], n[3], n[4] ?? 0);
  if (kind === ELLIPSE) shape.arc(n[0], n[1], n[2], 0, 2 * Math.PI);
  if (kind === POLYLINE || kind === POLYGON) {
    let [x, y] = [0, 0];
    for (let at = 0; at < n.length; at += 2) {
      [x, y] = [x + n[at], y + n[at + 1]];
      shape.lineTo(x, y);
    }
  }
  if (kind === POLYGON) shape.closePath();
  return shape;
}
