// Plays, steps and scrubs one recorded trial.

import { button, clamp, enable, html, isCalm, write } from "./dom.js";
import { Picture } from "./drawing.js";

const [MOTION, STOP, ASIDE] = [0, 1, 2];
const LONGEST_FRAME = 0.1;

export class Stage {
  /**
   * @param {() => unknown} ended Called whenever the result is reached.
   * @param {HTMLElement[]} extras More controls.
   */
  constructor(ended = () => {}, ...extras) {
    this.ended = ended;
    /** @type {Film | null} */
    this.film = null;
    this.at = 0;
    this.clock = 0;
    /** The shot at which the clock is to stop, or −1 while it rests. */
    this.goal = -1;
    this.playing = false;
    this.request = 0;
    /** What follows the heading: on the way, and at the result. */
    this.standing = ["", ""];
    this.showsChance = true;
    this.picture = new Picture();
    this.heading = html("span", { class: "muted" });
    this.chance = html("strong", { class: "good" });
    this.caption = html("p", { class: "caption", "aria-hidden": "true" });
    this.spoken = html("p", { class: "unseen", role: "status" });
    this.back = button("Back", () => this.step(-1), { title: "One step back (Left)" });
    this.toggler = button("Play", () => this.toggle(), {
      class: "primary toggler",
      title: "Play or pause (Space)",
    });
    this.forward = button("Step", () => this.step(1), { title: "One step on (Right)" });
    this.slider = html("input", { type: "range", min: 0, step: "any", "aria-label": "Place in the trial" });
    this.slider.addEventListener("input", () => this.scrub(this.slider.valueAsNumber));
    this.slider.addEventListener("keydown", (event) => this.press(event.key) && event.preventDefault());
    this.element = html(
      "section",
      { class: "card stage", "aria-label": "One trial" },
      html("div", { class: "above" }, this.heading, this.chance),
      this.picture.element,
      this.caption,
      this.spoken,
      html("div", { class: "controls" }, this.back, this.toggler, this.forward, this.slider, ...extras),
    );
  }

  get last() {
    return (this.film?.shots.length ?? 1) - 1;
  }

  /**
   * @param {Film} film
   * @param {number | null} step Where it rests: at a step, or at the end. From 0 it plays.
   */
  load(film, step) {
    this.film = film;
    this.slider.max = String(film.shots[this.last][0]);
    const wanted = film.shots.findIndex(([, at, kind]) => kind !== MOTION && at >= (step ?? Infinity));
    this.at = wanted < 0 ? this.last : wanted; // Opening at the result is not arriving there.
    this.rest();
    if (step === 0 && !isCalm()) this.toggle();
  }

  /**
   * The same trial, drawn another way.
   * @param {Film} film
   */
  swap(film) {
    this.film = film;
    this.show(this.shotAt(this.clock));
  }

  toggle() {
    if (this.playing) {
      this.step(1); // So that no die hangs in the air.
      return;
    }
    if (this.at === this.last) this.rest(0);
    this.run(this.last, true);
  }

  /** @param {number} direction */
  step(direction) {
    if (!this.film) return;
    const shots = this.film.shots;
    const wasPlaying = this.playing;
    if (this.goal >= 0 && !wasPlaying) this.rest(this.goal);
    let to = wasPlaying && direction > 0 ? this.at : clamp(this.at + direction, 0, this.last);
    while (shots[to][2] === MOTION) to += direction;
    if (direction < 0 || isCalm() || to === this.at || shots[to][2] === ASIDE) {
      this.rest(to);
      return;
    }
    // There is no need to wait while the last caption is read.
    this.clock = Math.max(this.clock, shots[this.at + 1][0] - shots[this.at + 1][7]);
    this.run(to, false);
  }

  /** @param {number} time */
  scrub(time) {
    this.rest(this.shotAt(time), time);
  }

  /** @param {string} key */
  press(key) {
    if (key === "ArrowRight" || key === "ArrowUp") this.step(1);
    else if (key === "ArrowLeft" || key === "ArrowDown") this.step(-1);
    else if (key === " ") this.toggle();
    else return false;
    return true;
  }

  /**
   * @param {number} at
   * @param {number} [time]
   */
  rest(at = this.at, time = this.film?.shots[at][0] ?? 0) {
    cancelAnimationFrame(this.request);
    [this.goal, this.playing, this.clock] = [-1, false, time];
    this.show(at);
  }

  /**
   * @param {number} goal
   * @param {boolean} playing
   */
  run(goal, playing) {
    cancelAnimationFrame(this.request);
    [this.goal, this.playing] = [goal, playing];
    let before = performance.now();
    const tick = () => {
      const now = performance.now();
      this.clock += Math.min((now - before) / 1000, LONGEST_FRAME);
      before = now;
      if (!this.film || this.clock >= this.film.shots[goal][0]) {
        this.rest(goal);
        return;
      }
      this.show(this.shotAt(this.clock, isCalm()));
      this.request = requestAnimationFrame(tick);
    };
    tick();
  }

  /**
   * @param {number} time
   * @param {boolean} stopsOnly
   */
  shotAt(time, stopsOnly = false) {
    /** @param {Shot} shot */
    const isReached = ([at, , kind]) => at <= time + 1e-3 && (stopsOnly ? kind === STOP : kind !== ASIDE);
    return Math.max(0, this.film?.shots.findLastIndex(isReached) ?? 0);
  }

  /**
   * While it moves: the nearer recorded frame, the other, and how far towards that the clock is.
   * @returns {[number, number?, number?]}
   */
  between() {
    const shots = this.film?.shots ?? [];
    const [start, , , frame] = shots[this.at];
    const next = shots.find(([, , kind], at) => at > this.at && kind !== ASIDE);
    if (!next || this.goal < 0 || isCalm()) return [frame];
    const share = 1 - (next[0] - this.clock) / Math.min(next[7], next[0] - start);
    if (!(share > 0 && share < 1)) return [frame];
    return share < 0.5 ? [frame, next[3], share] : [next[3], frame, 1 - share];
  }

  /** @param {number} at */
  show(at = this.at) {
    if (!this.film) return;
    const { reel, words, shots } = this.film;
    const [, , kind, , heading, caption, chance] = shots[at];
    const arrives = at === this.last && this.at !== at;
    this.at = at;
    this.picture.show(reel, ...this.between());
    const place = [words[heading], this.standing[Number(at === this.last)]].filter(Boolean).join(" · ");
    write(this.heading, place);
    write(this.chance, this.showsChance ? words[chance] : "");
    write(this.caption, words[caption]);
    this.caption.classList.toggle("verdict", caption === shots[this.last][5] && at > 0);
    if (kind !== MOTION) {
      write(this.spoken, words[caption]);
      this.picture.element.setAttribute("aria-label", `${place}. ${words[caption]}`);
    }
    if (!this.playing || document.activeElement !== this.slider)
      this.slider.setAttribute("aria-valuetext", place);
    this.slider.value = String(this.clock);
    this.slider.style.setProperty("--done", String(this.clock / Number(this.slider.max)));
    write(this.toggler, this.playing ? "Pause" : at === this.last ? "Again" : "Play");
    enable(this.back, at > 0);
    enable(this.forward, at < this.last);
    if (arrives) this.ended();
  }
}
