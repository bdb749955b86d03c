// Adds up the recorded trials.

/**
 * The tally of trials 1 to `trials`. Beyond those recorded one by one, there is only the author's own.
 * @param {Results} results
 * @param {Column[]} columns
 * @param {number} trials
 * @returns {Tally}
 */
export function tallyOf(results, columns, trials) {
  if (results.saved && trials > results.columns.length) return results.saved;
  const counts = columns.map(() => 0);
  let [rejected, finished] = [0, 0];
  for (const column of results.columns.slice(0, trials)) {
    if (column < 0) {
      rejected++;
    } else {
      counts[column]++;
      finished += Number(Boolean(columns[column].ends));
    }
  }
  const moments = results.lines.map((line) => momentsOf(line.values.slice(0, finished)));
  return { trials, rejected, finished, counts, moments };
}

/** @param {number[]} values */
export function sum(values) {
  return values.reduce((total, value) => total + value, 0);
}

/**
 * @param {number[]} values
 * @returns {[number | null, number | null]}
 */
function momentsOf(values) {
  const n = values.length;
  if (!n) return [null, null];
  if (values.every((value) => value === values[0])) return [values[0], 0];
  const mean = sum(values) / n;
  return [mean, Math.sqrt(sum(values.map((value) => (value - mean) ** 2)) / (n - 1) / n)];
}

/**
 * What a range of columns is called, how many trials it holds, and the exact chance of it and of the rest.
 * @param {Bars} bars
 * @param {Tally} tally
 * @param {[number, number]} range The first column and the last.
 */
export function rangeOf(bars, tally, [first, last]) {
  const columns = bars.columns.filter((column) => column.ends);
  const [isDown, isUp] = [first === 0, last === columns.length - 1];
  const [start, end] = [columns[first].ends, columns[last].ends];
  let name = `${start?.first} to ${end?.last}`;
  if (isDown || isUp) name = isDown && isUp ? "anything" : String(isDown ? end?.down : start?.up);
  if (first === last && (!(isDown || isUp) || start?.first.startsWith("“"))) name = columns[first].label;
  const count = sum(tally.counts.slice(first, last + 1));
  if (!bars.beyond) return { name, count, exact: null };
  const chances = columns.map((column) => (column.exact ?? 0) / bars.ending);
  chances[0] += bars.beyond[0] / bars.ending;
  chances[chances.length - 1] += bars.beyond[1] / bars.ending;
  const within = sum(chances.splice(first, last + 1 - first));
  return { name, count, exact: [within, sum(chances)] };
}
