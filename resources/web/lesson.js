// The page's frame: its experiments, the values of a parameter, and the parts of each.

import { button, clamp, enable, html } from "./dom.js";
import { guessBar } from "./guess.js";
import { piece } from "./pieces.js";
import { Play } from "./play.js";
import { Explain, figureOf } from "./sheets.js";

/**
 * A row of buttons of which one is down.
 * @param {string} look
 * @param {string} name
 * @param {string[]} labels
 * @param {number} chosen
 * @param {(at: number) => unknown} choose
 */
function choices(look, name, labels, chosen, choose) {
  const buttons = labels.map((label, at) =>
    button(label, () => choose(at), { id: `${look}-${at}`, "aria-pressed": String(at === chosen) }),
  );
  return html("div", { class: look, role: "group", "aria-label": name }, ...buttons);
}

export class Lesson {
  /** @param {Contents} contents */
  constructor({ title, experiments }) {
    this.experiments = experiments;
    this.at = 0;
    this.value = 0;
    this.part = 0;
    this.turn = 0;
    /**
     * What the reader has done stays, for when they come back.
     * @type {Map<Part, View>}
     */
    this.views = new Map();
    /** @type {Veil[]} */
    this.veils = experiments.map(({ takes }) => ({ hidden: takes[0].hidden, guess: "" }));
    /** @type {View | undefined} */
    this.view = undefined;
    this.back = button("Previous", () => this.go(this.at - 1), { "aria-label": "Previous experiment" });
    this.next = button("Next", () => this.go(this.at + 1), { "aria-label": "Next experiment" });
    const names = experiments.map((each, at) => `${at + 1}. ${each.title || each.takes[0].puzzle}`);
    this.list = html(
      "select",
      { "aria-label": "Experiment" },
      ...names.map((name) => html("option", {}, name)),
    );
    this.list.addEventListener("change", () => this.go(this.list.selectedIndex));
    const nav = html(
      "nav",
      { "aria-label": "Lesson" },
      html("strong", {}, title),
      this.back,
      this.list,
      this.next,
    );
    this.head = html("header");
    this.body = html("div", { class: "part" });
    this.foot = html("footer");
    this.element = html("main", {}, experiments.length > 1 && nav, this.head, this.body, this.foot);
    document.addEventListener("keydown", (event) => this.press(event) && event.preventDefault());
  }

  get take() {
    return this.experiments[this.at].takes[this.value];
  }

  /** @param {number} at */
  go(at) {
    this.at = clamp(at, 0, this.experiments.length - 1);
    this.value = this.experiments[this.at].chosen;
    this.part = this.take.opens;
    this.list.selectedIndex = this.at;
    enable(this.back, this.at > 0);
    enable(this.next, this.at < this.experiments.length - 1);
    return this.show();
  }

  /**
   * @param {number} value
   * @param {number} part
   */
  choose(value, part) {
    this.value = value;
    this.part = Math.min(part, this.take.parts.length - 1);
    this.show();
  }

  show() {
    const { take } = this;
    const { title, notes, parameter, takes } = this.experiments[this.at];
    const [labels, names] = [takes.map((each) => each.label), take.parts.map((each) => each.name)];
    const focused = document.activeElement?.id;
    const isAsked = !title.endsWith("?") && take.question;
    this.head.replaceChildren(
      html("h1", { dir: "auto" }, title || take.puzzle),
      html(
        "p",
        { class: "story", dir: "auto" },
        take.story,
        " ",
        isAsked && html("strong", {}, take.question),
      ),
      html(
        "div",
        { class: "choosing" },
        names.length > 1 &&
          choices("tabs", "View", names, this.part, (part) => this.choose(this.value, part)),
        parameter &&
          html(
            "div",
            { class: "parameter" },
            html("span", {}, parameter),
            choices("values", parameter, labels, this.value, (value) => this.choose(value, this.part)),
          ),
      ),
      guessBar(this.veils[this.at], () => this.showPart()) ?? "",
    );
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
    this.foot.replaceChildren(
      ...take.remarks.map((text) => html("p", { class: "remark" }, text)),
      notes
        ? html("details", { class: "card" }, html("summary", {}, "Notes"), html("p", { dir: "auto" }, notes))
        : "",
      html("p", {}, [take.puzzle, take.setting, "Made with Chancelab"].filter(Boolean).join(" · ")),
    );
    return this.showPart();
  }

  async showPart() {
    const [part, veil] = [this.take.parts[this.part], this.veils[this.at]];
    const turn = ++this.turn;
    const isCovered = part.tells && veil.hidden;
    const data = isCovered ? null : await piece(part.piece);
    if (turn !== this.turn) return;
    const cover = html(
      "p",
      { class: "card cover" },
      "This would give the answer away. Make a guess, and reveal it.",
    );
    const view = isCovered ? { element: cover } : (this.views.get(part) ?? this.build(part, data, veil));
    if (view !== this.view) {
      this.view?.rest?.();
      this.body.replaceChildren(view.element);
    }
    this.view = view;
    this.view.refresh?.();
  }

  /**
   * @param {Part} part
   * @param {unknown} data
   * @param {Veil} veil
   * @returns {View}
   */
  build(part, data, veil) {
    const view =
      part.kind === "play"
        ? new Play(/** @type {Recording} */ (data), part, veil)
        : part.kind === "explain"
          ? new Explain(/** @type {ExplainPage[]} */ (data), part)
          : figureOf(/** @type {Figure} */ (data));
    if (view instanceof Play) view.watch(view.trial, part.step);
    this.views.set(part, view);
    return view;
  }

  /**
   * The keys that no control has a use for.
   * @param {KeyboardEvent} event
   */
  press({ key, target, defaultPrevented, ctrlKey, altKey, metaKey }) {
    const taken = key === " " ? "input, select, button, summary" : "input, select, .scrolling";
    if (defaultPrevented || ctrlKey || altKey || metaKey) return false;
    if (target instanceof Element && target.closest(taken)) return false;
    const to = this.at + ({ PageDown: 1, PageUp: -1 }[key] ?? Number.NaN);
    if (this.experiments[to]) return Boolean(this.go(to));
    return Boolean(this.view?.press?.(key));
  }
}
