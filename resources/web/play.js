// One trial on the stage, beside the tally that the reader fills.

import { button, enable, html, isCalm, write } from "./dom.js";
import { Histogram } from "./histogram.js";
import { piece } from "./pieces.js";
import { resultsOf } from "./results.js";
import { Stage } from "./stage.js";
import { tallyOf } from "./tally.js";
import { number, plural } from "./wording.js";

const BATCHES = [1, 10, 1000];

/** @implements {View} */
export class Play {
  /**
   * @param {Recording} recording
   * @param {Part} part
   * @param {Veil} veil
   */
  constructor(recording, { trials = 0, trial = 1 }, veil) {
    this.recording = recording;
    this.veil = veil;
    this.recorded = recording.results.columns.length;
    this.watchable = Object.keys(recording.films).map(Number);
    this.trials = trials;
    this.trial = trial;
    this.film = -1;
    this.stage = new Stage(
      () => this.trial === this.trials + 1 && this.trial <= this.recorded && this.count(this.trial),
      button("Next trial", () => this.next(), { title: "The next trial that was recorded" }),
    );
    this.histogram = new Histogram(recording.histogram, veil, (column) => this.pick(column));
    this.adders = BATCHES.map((size) =>
      button(`+${number(size)}`, () => this.add(size), { "aria-label": `Add ${plural(size, "trial")}` }),
    );
    this.adders[BATCHES.length - 1].classList.add("primary");
    const most = recording.results.saved?.trials ?? this.recorded;
    this.skipper = button(`All ${number(most)}`, () => this.count(most), {
      title: "Every trial that was recorded",
    });
    this.resetter = button("Reset", () => this.count(0));
    this.counter = html("strong");
    this.remark = html("span", { class: "muted" });
    this.spoken = html("span", { class: "unseen", role: "status" });
    this.cover = html("p", { class: "cover" }, "The trials are hidden until you have made your guess.");
    this.results = html("section", { class: "card results", "aria-label": "Results" });
    const tally = html(
      "section",
      { class: "card tally", "aria-label": "Many trials" },
      html("div", { class: "above" }, html("h2", {}, recording.histogram.title), this.counter),
      this.cover,
      this.histogram.area,
      this.histogram.foot,
      html("div", { class: "controls" }, ...this.adders, this.skipper, this.resetter),
      html("p", { class: "ending" }, this.remark, this.spoken),
    );
    this.element = html("div", { class: "play" }, this.stage.element, tally, this.results);
    this.count(trials, false);
  }

  /**
   * @param {number} trial
   * @param {number | null} step
   */
  async watch(trial, step = 0) {
    this.trial = trial;
    const wanted = this.filmNumber();
    this.film = wanted;
    /** @type {Film} */
    const film = await piece(wanted);
    if (this.film !== wanted) return;
    this.stage.load(film, step);
    this.refresh();
  }

  filmNumber() {
    return Number(this.recording.films[this.trial].at(this.veil.hidden ? -1 : 0));
  }

  next() {
    if (this.trial === this.trials + 1 && this.trial <= this.recorded) this.count(this.trial);
    this.watch(this.watchable.find((trial) => trial > this.trial) ?? this.watchable[0]);
  }

  /** @param {number} column */
  pick(column) {
    const { example, label } = this.recording.histogram.columns[column];
    if (!this.histogram.tally.counts[column]) {
      write(this.histogram.readout, `No trial has landed on ${label} yet.`);
      write(this.spoken, String(this.histogram.readout.textContent));
      return;
    }
    this.watch(example);
    this.stage.element.scrollIntoView({ block: "nearest", behavior: isCalm() ? "auto" : "smooth" });
  }

  /** @param {number} size */
  add(size) {
    this.count(Math.min(this.trials + size, this.recorded));
    if (size === 1 && this.trials in this.recording.films && this.trials !== this.trial)
      this.watch(this.trials);
  }

  /** @param {number} trials */
  count(trials, aloud = true) {
    const { results, histogram } = this.recording;
    this.trials = trials;
    this.histogram.tally = tallyOf(results, histogram.columns, trials);
    this.refresh();
    const estimate = this.results.querySelector(".simulated strong")?.textContent;
    const said = `${plural(trials, "trial")}. ${results.lines[0].label}: ${estimate}.`;
    if (aloud) write(this.spoken, trials < this.recorded ? said : `${said} ${this.remark.textContent}`);
  }

  refresh() {
    const { recording, stage, histogram, trial, trials, veil } = this;
    const { saved, columns } = recording.results;
    const column =
      columns[trial - 1] ?? recording.histogram.columns.findIndex((each) => each.example === trial);
    const counted = trial > trials ? "" : "in the tally";
    stage.standing = columns[trial - 1] < 0 ? ["", "set aside"] : [counted, counted];
    stage.showsChance = recording.outlook && !veil.hidden;
    stage.show();
    if (this.film >= 0 && this.film !== this.filmNumber()) {
      const wanted = this.filmNumber();
      this.film = wanted;
      piece(wanted).then((film) => this.film === wanted && stage.swap(/** @type {Film} */ (film)));
    }
    histogram.marked = trial > trials ? -1 : column;
    histogram.refresh();
    this.cover.hidden = veil.hidden !== "all";
    histogram.area.hidden = histogram.foot.hidden = veil.hidden === "all";
    write(this.counter, plural(trials, "trial"));
    for (const adder of this.adders) enable(adder, trials < this.recorded);
    enable(this.skipper, trials < (saved?.trials ?? this.recorded));
    enable(this.resetter, trials > 0);
    write(this.remark, this.ending());
    this.results.replaceChildren(...resultsOf(recording.results, histogram.tally, veil));
  }

  /** Where the recording ends, in words. */
  ending() {
    const { seed, results } = this.recording;
    if (this.trials >= (results.saved?.trials ?? this.recorded)) {
      return "The recording ends here. For more trials, open this page in Chancelab.";
    }
    const [recorded, watchable] = [number(this.recorded), number(this.watchable.length)];
    if (this.trials >= this.recorded)
      return `Trials were recorded one by one up to ${recorded}, and then in total.`;
    return `Recorded: the first ${recorded} trials of seed ${seed}, of which ${watchable} can be watched.`;
  }

  rest() {
    this.stage.rest();
  }

  /** @param {string} key */
  press(key) {
    return !["ArrowUp", "ArrowDown"].includes(key) && this.stage.press(key);
  }
}
