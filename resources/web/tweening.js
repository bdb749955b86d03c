// Fills the time between two recorded frames, if the same marks have only moved a little.

/** Anything that moves further than this between two frames has jumped. */
const FARTHEST = 100;

/**
 * The numbers of a frame's marks, in the order of drawing.
 * @param {Reel} reel
 * @param {number} frame
 */
export function marksOf(reel, frame) {
  const runs = reel.frames[frame];
  /** @type {number[]} */
  const found = [];
  for (let run = 0; run < runs.length; run += 2) {
    for (let at = 0; at < runs[run + 1]; at++) found.push(runs[run] + at);
  }
  return found;
}

/**
 * Whether two frames have the same shapes and words in the same order, none of them far from its twin.
 * @param {Reel} reel
 * @param {number} from
 * @param {number} to
 * @param {(mark: Mark) => number} fixedOf Where the part of a mark begins that cannot change by degrees.
 */
export function areTwins(reel, from, to, fixedOf) {
  const [ours, theirs] = [from, to].map((frame) => marksOf(reel, frame).map((each) => reel.marks[each]));
  /**
   * @param {Mark} mark
   * @param {Mark} twin
   */
  const isNear = (mark, twin) => {
    const [here, there, fixed] = [reel.places[mark[1]], reel.places[twin[1]], fixedOf(mark)];
    return (
      mark[0] === twin[0] &&
      mark.length === twin.length &&
      Math.hypot(here[4] - there[4], here[5] - there[5]) < FARTHEST &&
      mark.every((v, at) => at < 4 || v === twin[at] || (at < fixed && Math.abs(+v - +twin[at]) < FARTHEST))
    );
  };
  return ours.length === theirs.length && ours.every((mark, at) => isNear(mark, theirs[at]));
}

/**
 * @param {Mark} mark
 * @param {Mark} twin
 * @param {number} share
 */
export function slid(mark, twin, share) {
  const values = mark.map((value, at) =>
    at < 4 || value === twin[at] ? value : +value + (+twin[at] - +value) * share,
  );
  return /** @type {Mark} */ (values);
}

/**
 * A place on its way to another. It turns, where blending the two would shrink it.
 * @param {number[]} here
 * @param {number[]} there
 * @param {number} share
 */
export function turned(here, there, share) {
  /** @param {number} at */
  const blend = (at) => here[at] + (there[at] - here[at]) * share;
  /** @param {number} at */
  const axis = (at) => {
    const [start, end] = [here, there].map((place) => Math.atan2(place[at + 1], place[at]));
    const [from, to] = [here, there].map((place) => Math.hypot(place[at], place[at + 1]));
    const angle = start + Math.atan2(Math.sin(end - start), Math.cos(end - start)) * share;
    const length = from + (to - from) * share;
    return [length * Math.cos(angle), length * Math.sin(angle)];
  };
  return [...axis(0), ...axis(2), blend(4), blend(5), blend(6)];
}
