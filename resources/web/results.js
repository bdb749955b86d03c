// Estimate, interval and exact value, side by side.

import { html, table } from "./dom.js";
import { estimate, number, plural } from "./wording.js";

/**
 * @param {Results} results
 * @param {Tally} tally
 * @param {Veil} veil
 */
export function resultsOf({ lines, highlights, wrong, given }, tally, { hidden }) {
  const [[label, simulated, reach, exact], ...others] = lines.map((line, at) => {
    const seen =
      hidden === "all" ? ["?", "–"] : estimate(...tally.moments[at], tally.finished, line.isChance);
    return [line.label, ...seen, hidden ? "?" : line.exact];
  });
  const { remark, note } = lines[0];
  const known = exact === "–" ? "no exact answer" : remark && !hidden ? `exact, ${remark}` : "exact";
  const within = reach === "–" ? "" : reach.includes(" to ") ? `, 95%: ${reach}` : `, ${reach}`;
  /**
   * @param {string} look
   * @param {string} value
   * @param {string} words
   */
  const big = (look, value, words) =>
    html("p", { class: look }, html("strong", {}, value), html("span", {}, words));
  const kept = tally.trials - tally.rejected;
  const remarks = [
    tally.rejected && `Over the ${plural(tally.finished, "trial")} ${given || "not set aside"}.`,
    kept > tally.finished && `Unfinished, and left out: ${number(kept - tally.finished)}.`,
    !hidden && note,
  ].filter(Boolean);
  const rows = [...others, ...highlights.map(([name, text]) => [name, "", "", hidden ? "?" : text])];
  return [
    html(
      "div",
      { class: "headline" },
      html("h2", {}, label),
      big(simulated === "–" ? "simulated none" : "simulated", simulated, `simulated${within}`),
      big("exact", exact, known),
      hidden !== "all" && remarks.length > 0 && html("p", { class: "remarks" }, remarks.join(" ")),
      ...wrong.map((words) =>
        html("p", { class: "warning" }, `Simulation and exact answer disagree on ${words}`),
      ),
    ),
    rows.length
      ? html("div", { class: "rows" }, table(["Measure", "simulated", "95% interval", "exact"], rows))
      : "",
  ];
}
