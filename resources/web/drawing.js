// Draws a recorded frame, at the resolution of the screen.

import { html } from "./dom.js";

const [RECT, ELLIPSE, POLYLINE, POLYGON, PATH, TEXT] = [0, 1, 2, 3, 4, 5];
const MOST_PIXELS = 4096;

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
    this.width = 0;
    new ResizeObserver(() => this.fit()).observe(this.element);
    visualViewport?.addEventListener("resize", () => this.element.isConnected && this.fit());
  }

  /**
   * @param {Reel} reel
   * @param {number} frame
   */
  show(reel, frame = 0) {
    const isNew = reel !== this.reel;
    if (!isNew && frame === this.frame) return;
    [this.reel, this.frame] = [reel, frame];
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

  draw() {
    const c = this.canvas.getContext("2d");
    if (!c || !this.reel || !this.canvas.width) return;
    c.clearRect(0, 0, this.canvas.width, this.canvas.height);
    drawFrame(c, this.reel, this.frame, this.canvas.width / this.reel.size[0]);
  }
}

/**
 * @param {CanvasRenderingContext2D} c
 * @param {Reel} reel
 * @param {number} frame
 * @param {number} zoom
 */
function drawFrame(c, reel, frame, zoom) {
  /** @param {number} place */
  const moveTo = (place) => {
    const [a, b, cc, d, e, f, opacity] = reel.places[place];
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
  const runs = reel.frames[frame];
  let clipped = -1;
  c.save();
  for (let run = 0; run < runs.length; run += 2) {
    for (let at = runs[run]; at < runs[run] + runs[run + 1]; at++) {
      const mark = reel.marks[at];
      if (reel.places[mark[1]][7] !== clipped) {
        clipped = reel.places[mark[1]][7];
        c.restore();
        c.save();
        clipTo(clipped);
      }
      moveTo(mark[1]);
      (mark[0] === TEXT ? drawText : drawShape)(c, reel, mark);
    }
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
    for (let at = 0; at < n.length; at += 2) shape.lineTo(n[at], n[at + 1]);
  }
  if (kind === POLYGON) shape.closePath();
  return shape;
}
