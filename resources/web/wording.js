// Counts and estimates in words. These follow core/chancelab/wording.py, and the tests hold them to it.

const Z = 1.959963984540054;
const SMALL_T = [12.706204736, 4.30265273, 3.182446305, 2.776445105, 2.570581836, 2.446911851, 2.364624252];

/**
 * To so many decimal places, with a half going to the even digit.
 * @param {number} value
 * @param {number} places
 */
function fixed(value, places) {
  const full = Math.abs(value).toFixed(100);
  const cut = full.indexOf(".") + 1 + places;
  const kept = full.slice(0, cut).replace(/\.$/, "");
  const isTie = /^50*$/.test(full.slice(cut)) && Number(kept.at(-1)) % 2 === 0;
  const [whole, part] = (isTie ? kept : Math.abs(value).toFixed(places)).split(".");
  const text = whole.replace(/\B(?=(\d{3})+$)/g, ",") + (part ? `.${part}` : "");
  return value < 0 && /[1-9]/.test(text) ? `−${text}` : text;
}

/**
 * @param {number} value
 * @param {number} digits
 */
function scientific(value, digits) {
  return value
    .toExponential(digits - 1)
    .replace("e+", "e")
    .replace(/^-/, "−");
}

/** @param {number} value */
function powerOf(value) {
  return Math.floor(Math.log10(Math.abs(value)));
}

/**
 * @param {number} value
 * @param {number} digits
 */
export function number(value, digits = 4) {
  if (Number.isInteger(value) && Math.abs(value) < 1e15) return fixed(value, 0);
  if (Math.abs(value) < 1e-4 || Math.abs(value) >= 1e15) return scientific(value, Math.min(digits, 3));
  return fixed(value, Math.max(0, digits - 1 - powerOf(value)));
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function plural(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * It reads 0% or 100% only if it is exactly that.
 * @param {number} p
 * @param {number} rest
 * @param {number} decimals
 */
export function percent(p, rest = 1 - p, decimals = 2) {
  if (p <= 0 || rest <= 0) return p <= 0 ? "0%" : "100%";
  const near = Math.min(p, rest);
  const places = Math.max(decimals, Number(decimals > 1) - powerOf(100 * near));
  if (places <= Math.max(6, decimals)) return `${fixed(100 * p, places)}%`;
  return rest < p ? `>99.${"9".repeat(Math.max(4, decimals - 1))}%` : `${scientific(100 * near, 2)}%`;
}

/**
 * Wilson's 95% interval for a chance, and Student's for a mean.
 * @param {number} mean
 * @param {number} stderr
 * @param {number} n
 * @param {boolean} isChance
 */
function interval(mean, stderr, n, isChance) {
  if (isChance) {
    const weight = (Z * Z) / n;
    const centre = (mean + weight / 2) / (1 + weight);
    const reach = Math.sqrt(weight * mean * (1 - mean) + (weight * weight) / 4) / (1 + weight);
    return [mean <= 0 ? 0 : centre - reach, mean >= 1 ? 1 : centre + reach];
  }
  const v = n - 1;
  const factor =
    SMALL_T[v - 1] ??
    Z +
      (Z ** 3 + Z) / (4 * v) +
      (5 * Z ** 5 + 16 * Z ** 3 + 3 * Z) / (96 * v ** 2) +
      (3 * Z ** 7 + 19 * Z ** 5 + 17 * Z ** 3 - 15 * Z) / (384 * v ** 3) +
      (79 * Z ** 9 + 776 * Z ** 7 + 1482 * Z ** 5 - 1920 * Z ** 3 - 945 * Z) / (92160 * v ** 4);
  const reach = v ? factor * stderr : Infinity;
  return [mean - reach, mean + reach];
}

/**
 * An estimate and its interval, to the place at which the interval's half-width has two digits.
 * @param {number | null} mean
 * @param {number | null} stderr
 * @param {number} finished
 * @param {boolean} isChance
 * @returns {[string, string]}
 */
export function estimate(mean, stderr, finished, isChance) {
  if (!finished || mean === null) return ["–", "–"];
  const [low, high] = interval(mean, stderr ?? 0, finished, isChance);
  const reach = ((isChance ? 100 : 1) * (high - low)) / 2;
  if (!(reach > 0 && reach < Infinity)) return [number(mean), reach ? "–" : "no spread seen"];
  const places = 1 - powerOf(reach);
  /** @param {number} value */
  const text = (value) => {
    if (isChance) return percent(value, 1 - value, places);
    const isExtreme = places > 9 || Math.max(Math.abs(low), Math.abs(high)) >= 1e15;
    if (places >= 0 && !isExtreme) return fixed(value, places);
    const rounded = Math.round(value * 10 ** places) / 10 ** places;
    if (!isExtreme || !rounded) return fixed(rounded, 0);
    return scientific(rounded, Math.min(Math.max(1, places + 1 + powerOf(rounded)), 15));
  };
  return [text(mean), `${text(low)} to ${text(high)}`];
}
