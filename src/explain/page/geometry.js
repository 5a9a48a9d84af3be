// Points, boxes and lines in the plane.

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{x1: number, y1: number, x2: number, y2: number}} Box Also the two ends of a line. */
/** @typedef {{x: number, y: number, dx: number, dy: number}} Ray */

export const RIGHT = 0;
export const LEFT = 1;

/** @param {number} value @param {number} least @param {number} most */
export const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

/** Positive on the left of the ray. @param {Ray} ray @param {Point} point */
export const leftness = (ray, point) => ray.dx * (point.y - ray.y) - ray.dy * (point.x - ray.x);

/** @param {Point} a @param {Point} b @param {number} part */
export const between = (a, b, part) => ({
  x: a.x + (b.x - a.x) * part,
  y: a.y + (b.y - a.y) * part,
});

/** @param {Point} a @param {Point} b */
export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** @param {Box} line */
export const endsOf = ({ x1, y1, x2, y2 }) => [
  { x: x1, y: y1 },
  { x: x2, y: y2 },
];

/** @param {Box} line @returns {Ray} */
export const rayAlong = ({ x1, y1, x2, y2 }) => ({ x: x1, y: y1, dx: x2 - x1, dy: y2 - y1 });

/** @param {Box} box */
export const cornersOf = ({ x1, y1, x2, y2 }) => [
  { x: x1, y: y1 },
  { x: x1, y: y2 },
  { x: x2, y: y2 },
  { x: x2, y: y1 },
];

/** @param {Box} box */
export const longerSide = (box) => Math.max(box.x2 - box.x1, box.y2 - box.y1);

/** @param {Box} box @param {number} margin @returns {Box} */
export const widened = (box, margin) => ({
  x1: box.x1 - margin,
  y1: box.y1 - margin,
  x2: box.x2 + margin,
  y2: box.y2 + margin,
});

/** @param {Point} point @param {number} margin */
export const boxAround = ({ x, y }, margin) => widened({ x1: x, y1: y, x2: x, y2: y }, margin);

/** The part of a convex polygon on one side. @param {Point[]} polygon @param {Ray} ray @param {number} side */
export function partOnSide(polygon, ray, side) {
  const sign = side === LEFT ? 1 : -1;
  return polygon.flatMap((a, i) => {
    const b = polygon[(i + 1) % polygon.length];
    const [aIn, bIn] = [sign * leftness(ray, a), sign * leftness(ray, b)];
    return [...(aIn >= 0 ? [a] : []), ...(aIn * bIn < 0 ? [between(a, b, aIn / (aIn - bIn))] : [])];
  });
}

/** Where the ray's line enters and leaves a convex polygon, or null. @param {Point[]} polygon @param {Ray} ray */
export function chordOf(polygon, ray) {
  const slack = 1e-4 * Math.hypot(ray.dx, ray.dy);
  const progress = (/** @type {Point} */ point) => point.x * ray.dx + point.y * ray.dy;
  const onLine = partOnSide(polygon, ray, LEFT)
    .filter((corner) => Math.abs(leftness(ray, corner)) <= slack)
    .sort((a, b) => progress(a) - progress(b));
  return onLine.length < 2 ? null : [onLine[0], onLine[onLine.length - 1]];
}

/** @param {Point} point @param {Box} line */
export function distanceToLine(point, line) {
  const { x, y, dx, dy } = rayAlong(line);
  const part = clamp(((point.x - x) * dx + (point.y - y) * dy) / (dx * dx + dy * dy || 1), 0, 1);
  return distance(point, { x: x + dx * part, y: y + dy * part });
}

/** The area and centroid of a clockwise polygon. @param {Point[]} polygon */
export function measurePolygon(polygon) {
  let [area, x, y] = [0, 0, 0];
  for (let i = 2; i < polygon.length; i++) {
    const [a, b, c] = [polygon[0], polygon[i - 1], polygon[i]];
    const part = ((c.x - a.x) * (b.y - a.y) - (c.y - a.y) * (b.x - a.x)) / 2;
    area += part;
    x += (part * (a.x + b.x + c.x)) / 3;
    y += (part * (a.y + b.y + c.y)) / 3;
  }
  return { area, x: x / area, y: y / area };
}
