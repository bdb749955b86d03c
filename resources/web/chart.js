// Lays out and draws the histogram: simulated bars, exact rings, and whatever is marked on them.

import { clamp, furnish, isCalm, svg } from "./dom.js";
import { number } from "./wording.js";

const TYPE = 12;
const LETTER = 6.6;
const EASING = 0.25;

/**
 * @typedef {object} Marking
 * @property {Tally} tally
 * @property {boolean} exact Whether the rings are shown.
 * @property {[number, number][]} spans The x of the ranges asked about.
 * @property {boolean} grips Whether their edges can be dragged.
 * @property {number} marked The column of the trial on the stage, or −1.
 * @property {number} pointed The column under the mouse or the keyboard, or −1.
 * @property {number | null} guess Its x.
 */

export class Chart {
  /** @param {Bars} bars */
  constructor(bars) {
    this.bars = bars;
    this.element = svg("svg", { "aria-hidden": "true" });
    this.heights = bars.columns.map(() => 0);
    this.top = 0;
    this.request = 0;
    this.plot = { left: 0, right: 1, top: 22, bottom: 1 };
    this.zoom = 1;
    /** @type {Marking | null} */
    this.marking = null;
    new ResizeObserver(() => this.draw()).observe(this.element);
  }

  /** @param {number} x */
  across(x) {
    const [[first, last], { left, right }] = [this.bars.span, this.plot];
    return left + ((x - first) / (last - first)) * (right - left);
  }

  /**
   * The x under a place on the screen.
   * @param {number} clientX
   */
  xAt(clientX) {
    const [[first, last], { left, right }] = [this.bars.span, this.plot];
    const place = (clientX - this.element.getBoundingClientRect().left) / this.zoom;
    return first + ((place - left) / (right - left)) * (last - first);
  }

  /** @param {number[]} shares */
  stacked(shares) {
    let total = 0;
    const running = shares.map((share) => {
      total += share;
      return total;
    });
    return this.bars.cumulative ? running : shares;
  }

  /** @param {Marking} marking */
  show(marking) {
    this.marking = marking;
    cancelAnimationFrame(this.request);
    const { counts, trials, rejected } = marking.tally;
    const goal = this.stacked(counts.map((count) => count / Math.max(trials - rejected, 1)));
    const [first, last] = this.bars.span;
    /** @param {number[]} shares */
    const tallest = (shares) =>
      Math.max(
        0,
        ...shares.filter((_, at) => this.bars.columns[at].x >= first && this.bars.columns[at].x <= last),
      );
    const top = Math.min(1, Math.max(1.15 * tallest(this.rings()), 1.04 * tallest(goal))) || 1;
    const ease = () => {
      const gap = Math.max(Math.abs(top - this.top), ...goal.map((h, at) => Math.abs(h - this.heights[at])));
      const isThere = gap < top / 200 || isCalm() || this.bars.log || !this.top;
      this.heights = isThere ? goal : this.heights.map((h, at) => h + (goal[at] - h) * EASING);
      this.top = isThere ? top : this.top + (top - this.top) * EASING;
      this.draw();
      if (!isThere) this.request = requestAnimationFrame(ease);
    };
    ease();
  }

  rings() {
    return this.marking?.exact ? this.stacked(this.bars.columns.map((column) => column.exact ?? 0)) : [];
  }

  /**
   * The share of the plot's height that a share of the trials has, and the shares to label.
   * @param {number} kept
   * @param {number} most Labels.
   * @returns {[(share: number) => number, [number, string][]]}
   */
  yAxis(kept, most) {
    const unit = this.bars.counts && kept ? kept : 100;
    /**
     * @param {number} value
     * @returns {[number, string]}
     */
    const tick = (value) => {
      const text = value >= 1000 ? number(Math.round(value)) : String(Number(value.toPrecision(6)));
      return [value / unit, this.bars.counts && kept ? text : `${text}%`];
    };
    if (this.bars.log) {
      const rarest = Math.max(Math.min(1, ...this.rings().filter(Boolean)), 1e-8);
      const depth = -Math.floor(Math.log10(Math.min(0.05, 0.7 / Math.max(kept, 1), rarest)));
      const [highest, every] = [Math.floor(Math.log10(unit)), Math.ceil(depth / most)];
      const values = Array.from({ length: depth / every + 1 }, (_, at) => 10 ** (highest - at * every));
      const shown = values.filter(
        (value) => value / unit >= 0.99 * 10 ** -depth && (unit === 100 || value >= 1),
      );
      return [(share) => clamp(1 + Math.log10(share) / depth, 0, 1), shown.map(tick)];
    }
    const rough = (this.top * unit) / most;
    const power = 10 ** Math.floor(Math.log10(rough));
    const round = power * ([1, 2, 5].find((lead) => lead * power >= rough) ?? 10);
    const step = this.bars.counts && kept ? Math.max(round, 1) : round;
    const ticks = Array.from({ length: (this.top * unit) / step + 1 + 1e-9 }, (_, at) => tick(at * step));
    return [(share) => Math.min(share / this.top, 1), ticks];
  }

  draw() {
    const room = this.element.getBoundingClientRect();
    if (!this.marking || !room.width) return;
    const { bars, marking, plot } = this;
    this.zoom = Number.parseFloat(getComputedStyle(this.element).fontSize) / TYPE;
    const [width, height] = [room.width / this.zoom, room.height / this.zoom];
    plot.bottom = height - (bars.sides || bars.axisLabel ? 40 : 22);
    plot.top = 10;
    const tall = plot.bottom - plot.top;
    const [scale, ticks] = this.yAxis(marking.tally.trials - marking.tally.rejected, Math.max(2, tall / 36));
    plot.left = Math.max(42, 10 + 7.2 * Math.max(...ticks.map(([, text]) => text.length)));
    plot.right = width - 10;
    /** @param {number} share */
    const up = (share) => plot.bottom - scale(share) * tall;
    furnish(this.element, { viewBox: `0 0 ${width} ${height}` }).replaceChildren(
      ...ticks.flatMap(([share, text]) => [
        svg("path", { class: "grid", d: `M${plot.left},${up(share)}H${plot.right}` }),
        svg("text", { x: plot.left - 7, y: up(share) + 4, class: "right" }, text),
      ]),
      ...this.labels(),
      ...this.columns(marking, up),
      ...this.overlay(marking),
    );
  }

  labels() {
    const { bars, plot } = this;
    const [, ticks] = bars.ticks.findLast(([width]) => width <= plot.right - plot.left) ?? bars.ticks[0];
    const found = ticks
      .filter(([x]) => x >= bars.span[0] && x <= bars.span[1])
      .map(([x, text]) => {
        const half = (LETTER * text.length) / 2;
        return svg(
          "text",
          { x: clamp(this.across(x), half, plot.right + 10 - half), y: plot.bottom + 17 },
          text,
        );
      });
    const y = plot.bottom + 35;
    if (!bars.sides) return [...found, svg("text", { x: (plot.left + plot.right) / 2, y }, bars.axisLabel)];
    const zero = clamp(this.across(bars.sides.x), plot.left, plot.right);
    const sides = bars.sides.names.map((name, side) => {
      const end = side ? plot.right : plot.left;
      const fits = Math.abs(end - zero) > 5 * name.length;
      return svg("text", { x: (zero + end) / 2, y, class: side ? "warm" : "cool" }, fits && name);
    });
    return [...found, ...sides];
  }

  /**
   * @param {Marking} marking
   * @param {(share: number) => number} up
   */
  columns({ tally, spans, marked, pointed }, up) {
    const { bars, plot } = this;
    const unit = this.across(1) - this.across(0);
    const wide = Math.min(0.82 * unit, 120);
    const rings = this.rings();
    /**
     * @param {string} look
     * @param {number} left
     * @param {number} right
     * @param {number} y
     */
    const box = (look, left, right, y) =>
      svg("rect", {
        class: look,
        x: left,
        y,
        width: right - left,
        height: plot.bottom - y,
        rx: Math.min(4, wide / 5),
      });
    const asked = spans.map((span) => span.map((x) => clamp(this.across(x), plot.left, plot.right)));
    const found = asked.map(([left, right]) => furnish(box("band", left, right, plot.top), { rx: 0 }));
    /** @type {SVGElement[]} */
    const over = [];
    bars.columns.forEach((column, at) => {
      const x = this.across(column.x);
      if (column.x < bars.span[0] || column.x > bars.span[1]) return;
      const [left, right] = [Math.max(x - wide / 2, plot.left), Math.min(x + wide / 2, plot.right)];
      if (at === pointed) found.push(box("pointed", left - 0.09 * unit, right + 0.09 * unit, plot.top));
      if (!tally.trials && rings[at] > 0) found.push(box("room", left, right, up(rings[at])));
      if (tally.counts[at] || this.heights[at] > 0) {
        const y = Math.min(up(this.heights[at]), plot.bottom - 1.5);
        found.push(box(`bar ${column.hue}${asked.length ? " pale" : ""}`, left, right, y));
        for (const [from, to] of column.ends ? asked : []) {
          if (from < right && to > left)
            found.push(box("bar asked", Math.max(from, left), Math.min(to, right), y));
        }
        if (at === marked) found.push(box("marked", left, right, y));
      }
      if (rings[at] > 0 && column.exact && (!bars.log || up(rings[at]) < plot.bottom)) {
        over.push(svg("circle", { class: "ring", cx: x, cy: up(rings[at]), r: clamp(0.3 * unit, 1.4, 4.2) }));
      }
    });
    return [
      ...found,
      svg("path", { class: "base", d: `M${plot.left},${plot.bottom}H${plot.right}` }),
      ...over,
    ];
  }

  /** @param {Marking} marking */
  overlay({ spans, grips, guess }) {
    const { top, bottom, left, right } = this.plot;
    const edges = spans
      .flat()
      .map((x) => this.across(x))
      .filter((x) => x > left + 1 && x < right - 1);
    /** @type {SVGElement[]} */
    const found = edges.map((x) => svg("path", { class: "edge", d: `M${x},${top}V${bottom}` }));
    for (const x of grips ? edges : []) {
      found.push(
        svg("rect", { class: "grip", x: x - 5, y: (top + bottom) / 2 - 13, width: 10, height: 26, rx: 4 }),
      );
    }
    if (guess !== null) {
      const x = clamp(this.across(guess), left, right);
      found.push(svg("path", { class: "guess", d: `M${x},${bottom}V${top + 8}l-5,-8h10l-5,8` }));
    }
    return found;
  }
}
