// The histogram under the mouse, a finger or the keyboard: pick a bar, or drag across several to ask.

import { Chart } from "./chart.js";
import { button, clamp, html, write } from "./dom.js";
import { rangeOf, sum } from "./tally.js";
import { estimate, number, percent, plural } from "./wording.js";

const DRAG_PIXELS = 6;
const GRIP_PIXELS = 14;
const KEYS_HELP =
  "Left and Right choose a bar, and Enter plays a trial from it. " +
  "With Shift, they or Home and End ask about a range, and Escape clears it.";

export class Histogram {
  /**
   * @param {Bars} bars
   * @param {Veil} veil
   * @param {(column: number) => unknown} picked
   */
  constructor(bars, veil, picked) {
    this.bars = bars;
    this.veil = veil;
    this.picked = picked;
    this.chart = new Chart(bars);
    /** @type {Tally} */
    this.tally = { trials: 0, rejected: 0, finished: 0, counts: [], moments: [] };
    /** @type {[number, number] | null} */
    this.range = null;
    /** @type {{ from: number, anchor: number, moved: boolean } | null} */
    this.drag = null;
    this.marked = -1;
    this.pointed = -1;
    this.cursor = 0;
    this.anchor = 0;
    this.lastValue = bars.columns.findLastIndex((column) => column.ends);
    this.options = bars.columns.map((_, at) =>
      html("div", { role: "option", id: `bar-${at}`, class: "unseen" }),
    );
    const roles = {
      role: "listbox",
      "aria-orientation": "horizontal",
      "aria-multiselectable": "true",
      tabindex: 0,
    };
    const name = { "aria-label": `${bars.title}. ${KEYS_HELP}` };
    this.area = html("div", { class: "plot", ...roles, ...name }, this.chart.element, ...this.options);
    this.answer = html("span", { role: "status" });
    this.clearer = button("Clear", () => this.clear(), { class: "small" });
    this.readout = html("span", { class: "muted" });
    this.foot = html("p", { class: "readout" }, this.answer, this.clearer, this.readout);
    this.listen();
  }

  listen() {
    const { area } = this;
    area.addEventListener("pointerdown", (event) => this.grab(event));
    area.addEventListener("pointermove", (event) => this.follow(event));
    area.addEventListener("pointerup", (event) => {
      const isClick = this.drag && !this.drag.moved;
      this.drag = null;
      this.cursor = this.columnAt(event.clientX);
      if (isClick) this.picked(this.cursor);
      this.refresh();
    });
    for (const ending of ["pointercancel", "pointerleave", "blur"]) {
      area.addEventListener(ending, () => {
        [this.drag, this.pointed] = [null, -1];
        this.refresh();
      });
    }
    area.addEventListener("focus", () => area.matches(":focus-visible") && this.move(this.cursor, false));
    area.addEventListener("keydown", (event) => this.press(event) && event.preventDefault());
  }

  /** @param {number} clientX */
  columnAt(clientX) {
    const x = this.chart.xAt(clientX);
    const gaps = this.bars.columns.map((column) => Math.abs(column.x - x));
    return gaps.indexOf(Math.min(...gaps));
  }

  /**
   * On an edge of the range, the other edge stays put.
   * @param {PointerEvent} event
   */
  grab(event) {
    if (event.button) return;
    const x = this.chart.xAt(event.clientX);
    const reach = this.chart.xAt(event.clientX + GRIP_PIXELS) - x;
    const edge = this.range ? this.spanOf(this.range).findIndex((at) => Math.abs(at - x) < reach) : -1;
    const anchor = this.range && edge >= 0 ? this.range[1 - edge] : this.columnAt(event.clientX);
    this.drag = { from: event.clientX, anchor, moved: false };
    this.area.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  follow(event) {
    const { drag } = this;
    this.pointed = this.columnAt(event.clientX);
    if (drag && (drag.moved || Math.abs(event.clientX - drag.from) > DRAG_PIXELS)) {
      drag.moved = true;
      this.ask(drag.anchor, this.pointed);
    }
    this.refresh();
  }

  /** @param {KeyboardEvent} event */
  press({ key, shiftKey }) {
    /** @type {Record<string, number>} */
    const places = { ArrowLeft: this.cursor - 1, ArrowRight: this.cursor + 1, Home: 0, End: Infinity };
    if (key in places) this.move(clamp(places[key], 0, this.options.length - 1), shiftKey);
    else if (key === "Enter" || key === " ") this.picked(this.cursor);
    else if (key === "Escape" && this.range) this.clear();
    else return false;
    return true;
  }

  /**
   * @param {number} column
   * @param {boolean} extending
   */
  move(column, extending) {
    this.cursor = this.pointed = column;
    if (extending) this.ask(this.anchor, column);
    else this.anchor = column;
    this.area.setAttribute("aria-activedescendant", `bar-${column}`);
    this.refresh();
  }

  /** @param {number[]} ends */
  ask(...ends) {
    const [first, last] = ends.map((end) => Math.min(end, this.lastValue)).sort((a, b) => a - b);
    [this.range, this.anchor] = [[first, last], ends[0]];
  }

  clear() {
    this.range = null;
    this.area.focus();
    this.refresh();
  }

  /**
   * @param {[number, number]} range
   * @returns {[number, number]}
   */
  spanOf([first, last]) {
    const { columns } = this.bars;
    return [
      first ? columns[first].x - 0.5 : -Infinity,
      last < columns.length - 1 ? columns[last].x + 0.5 : Infinity,
    ];
  }

  /** @param {number} at */
  describe(at) {
    const { bars, tally } = this;
    const from = bars.cumulative ? 0 : at;
    const { label, ends } = bars.columns[at];
    const [count, kept] = [sum(tally.counts.slice(from, at + 1)), tally.trials - tally.rejected];
    const found = [bars.cumulative ? (ends?.down ?? `all, with the ${label}`) : label];
    if (kept) found.push(`${number(count)} of ${number(kept)}: ${percent(count / kept)}`);
    if (bars.beyond && ends && !this.veil.hidden) {
      const chances = bars.columns.map((column) => column.exact ?? 0);
      const exact = sum(chances.splice(from, at + 1 - from));
      found.push(`exact: ${percent(exact, sum([...chances, ...bars.beyond, 1 - bars.ending]))}`);
    }
    return found.join(" · ");
  }

  /** @param {[number, number]} range */
  answerTo(range) {
    const { name, count, exact } = rangeOf(this.bars, this.tally, range);
    const { finished, trials, rejected } = this.tally;
    const noun = finished < trials - rejected ? "finished trial" : "trial";
    const [share] = estimate(count / finished, null, finished, true);
    return [
      html("span", { class: "asking" }, `${[this.bars.measure, name].filter(Boolean).join(": ")} `),
      finished ? html("strong", {}, share) : "",
      finished ? ` (${number(count)} of ${plural(finished, noun)}) ` : "",
      exact && !this.veil.hidden
        ? html("strong", { class: "good" }, `exact ${percent(exact[0], exact[1])}`)
        : "",
    ];
  }

  refresh() {
    const { bars, tally, range, veil } = this;
    const exact = Boolean(bars.beyond) && !veil.hidden;
    const guess = /^[−-]?\d+(\.\d+)?$/.test(veil.guess) ? Number(veil.guess.replace("−", "-")) : null;
    this.chart.show({
      tally,
      exact,
      spans: range ? [this.spanOf(range)] : bars.asked,
      grips: Boolean(range),
      marked: this.marked,
      pointed: this.drag?.moved ? -1 : this.pointed,
      guess: bars.scale && guess !== null ? bars.scale[0] + bars.scale[1] * guess : null,
    });
    this.options.forEach((option, at) => {
      write(option, this.describe(at));
      option.setAttribute("aria-selected", String(range !== null && range[0] <= at && at <= range[1]));
    });
    const answer = html("span", {}, ...(range ? this.answerTo(range) : []));
    if (answer.textContent !== this.answer.textContent) this.answer.replaceChildren(...answer.childNodes);
    this.clearer.hidden = !range;
    const key = `Bars: simulated.${exact ? " Rings: exact." : ""}`;
    const advice = tally.trials
      ? "Pick a bar to see a trial from it, or drag across some."
      : "Add trials to fill them.";
    write(this.readout, range ? "" : this.pointed >= 0 ? this.describe(this.pointed) : `${key} ${advice}`);
  }
}
