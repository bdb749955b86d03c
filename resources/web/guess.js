// Where the reader guesses, before the answer is revealed.

import { button, html } from "./dom.js";

/**
 * Nothing, if the answer was never hidden.
 * @param {Veil} veil
 * @param {() => unknown} changed
 */
export function guessBar(veil, changed) {
  const bar = html("div", { class: "card guessing", tabindex: -1 });
  const limits = { maxlength: 60, autocomplete: "off", enterkeyhint: "done" };
  const field = html("input", { type: "text", id: "guess", placeholder: "Your guess", ...limits });
  field.value = veil.guess;
  /** @param {Hidden} hidden */
  const lift = (hidden) => {
    veil.hidden = hidden;
    fill();
    bar.focus({ preventScroll: true });
    changed();
  };
  const fill = () => {
    const verdict = veil.guess ? ["You guessed ", html("strong", { class: "warm" }, veil.guess), "."] : [];
    bar.replaceChildren(
      ...(veil.hidden
        ? [
            html("label", { for: "guess" }, "What do you think?"),
            field,
            veil.hidden === "all" ? button("Show the trials", () => lift("exact")) : "",
            button("Reveal", () => lift(""), { class: "primary", "aria-label": "Reveal the answer" }),
          ]
        : [html("p", {}, ...verdict, " The answer is now on show.")]),
    );
  };
  field.addEventListener("input", () => {
    veil.guess = field.value.trim();
    changed();
  });
  field.addEventListener(
    "keydown",
    ({ key }) => key === "Enter" && lift(veil.hidden === "all" ? "exact" : ""),
  );
  fill();
  return veil.hidden || veil.guess ? bar : null;
}
