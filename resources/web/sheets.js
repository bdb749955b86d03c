// What is shown at rest: Explain's pages, and the figures of Chancelab's other tabs.

import { button, enable, html, table } from "./dom.js";
import { Picture } from "./drawing.js";
import { number } from "./wording.js";

/**
 * @param {Still} still
 * @param {string} look
 */
function stillOf({ reel, words }, look = "") {
  const picture = new Picture();
  picture.element.className += ` ${look}`;
  picture.element.setAttribute("aria-label", `A picture with these words: ${words}`);
  picture.show(reel);
  return picture.element;
}

/** @param {ExplainPage["formulas"][number]} formula */
function formulaOf({ latex, svg, width }) {
  const image = html("img", { alt: latex, src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  image.style.width = `${width}em`;
  return image;
}

/** @implements {View} */
export class Explain {
  /**
   * @param {ExplainPage[]} pages
   * @param {Part} part
   */
  constructor(pages, { page = 1 }) {
    this.pages = pages;
    this.at = 0;
    this.sheet = html("div", { class: "sheet", "aria-live": "polite" });
    this.back = button("Back", () => this.turnTo(this.at - 1));
    this.next = button("Next", () => this.turnTo(this.at + 1), { class: "primary" });
    this.numbers = pages.map(({ title }, at) =>
      button(String(at + 1), () => this.turnTo(at), {
        class: "small",
        title,
        "aria-label": `Page ${at + 1}: ${title}`,
      }),
    );
    const controls = html(
      "div",
      { class: "controls" },
      this.back,
      html("span", {}, ...this.numbers),
      this.next,
    );
    this.element = html(
      "section",
      { class: "card explain", "aria-label": "Explanation" },
      this.sheet,
      controls,
    );
    this.turnTo(Math.min(page, pages.length) - 1);
  }

  /** @param {number} at */
  turnTo(at) {
    if (!this.pages[at]) return;
    const { title, paragraphs, formulas, picture } = this.pages[at];
    this.at = at;
    this.sheet.replaceChildren(
      html(
        "div",
        { class: "words" },
        html("h2", {}, title),
        ...paragraphs.map((text) => html("p", {}, text)),
        formulas.length > 0 && html("div", { class: "formulas" }, ...formulas.map(formulaOf)),
      ),
      stillOf(picture),
    );
    for (const [page, each] of this.numbers.entries()) each.setAttribute("aria-pressed", String(page === at));
    enable(this.back, at > 0);
    enable(this.next, at < this.pages.length - 1);
  }

  /** @param {string} key */
  press(key) {
    const turn = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (turn) this.turnTo(this.at + turn);
    return Boolean(turn);
  }
}

/**
 * @param {Figure} figure
 * @returns {View}
 */
export function figureOf({ title, note, picture, narrow, table: numbers }) {
  const shown =
    numbers && numbers.total > numbers.rows.length ? `: the first ${number(numbers.rows.length)} rows` : "";
  const scrolling = { class: "scrolling", tabindex: 0, role: "group", "aria-label": title };
  const element = html(
    "section",
    { class: "card figure", "aria-label": title },
    html("h2", {}, title),
    html("p", { class: "muted" }, note),
    html("div", scrolling, stillOf(picture, narrow ? "wide" : "only"), narrow && stillOf(narrow, "narrow")),
    !narrow && html("p", { class: "muted sideways" }, "Slide the picture sideways to see all of it."),
    numbers &&
      html(
        "details",
        {},
        html("summary", {}, `The numbers${shown}`),
        html("div", { ...scrolling, "aria-label": "The numbers" }, table(numbers.columns, numbers.rows)),
      ),
  );
  return { element };
}
