// Drawing on a canvas in map coordinates, with widths and marks in pixels.
import { between, clamp, distance } from './geometry.js';

/** @import { Box, Point } from './geometry.js' */
/** @typedef {{fill?: string, stroke?: string, width?: number, dash?: number[], alpha?: number}} Paint */
/** @typedef {Point & {halfWidth: number, item: number}} PlacedLabel In pixels. */

export const LABEL_HALF_HEIGHT = 9;

export class Pen {
  /** @type {PlacedLabel[]} */
  labels = [];
  /** While set, labels claim their room but are not drawn. */
  onlyReserves = false;

  /**
   * @param {import('./surface.js').Surface} surface
   * @param {HTMLCanvasElement} canvas
   * @param {import('./theme.js').Theme} theme
   */
  constructor(surface, canvas, theme) {
    this.context = surface.blank(canvas);
    this.theme = theme;
    this.colours = theme.colours;
    this.width = surface.width;
    this.height = surface.height;
    this.scale = surface.camera.scale;
    this.left = this.width / 2 - surface.camera.x * this.scale;
    this.top = this.height / 2 + surface.camera.y * this.scale;
    /** The part of the map that is in sight. @type {Box} */
    this.sight = {
      x1: -this.left / this.scale,
      y1: (this.top - this.height) / this.scale,
      x2: (this.width - this.left) / this.scale,
      y2: this.top / this.scale,
    };
    Object.assign(this.context, {
      font: `600 11px ${theme.font}`,
      textAlign: 'center',
      textBaseline: 'middle',
      lineJoin: 'round',
    });
  }

  /** @param {Point} point */
  pixelOf({ x, y }) {
    return { x: this.left + x * this.scale, y: this.top - y * this.scale };
  }

  /** Whether the box with these two corners reaches into sight.
   * @param {number} x1 @param {number} y1 @param {number} x2 @param {number} y2 */
  sees(x1, y1, x2, y2) {
    const { sight } = this;
    return (
      Math.max(x1, x2) >= sight.x1 &&
      Math.min(x1, x2) <= sight.x2 &&
      Math.max(y1, y2) >= sight.y1 &&
      Math.min(y1, y2) <= sight.y2
    );
  }

  /** Adds to the path that paint() draws. @param {number} x @param {number} y @param {boolean} starts */
  goTo(x, y, starts) {
    if (starts) this.context.moveTo(this.left + x * this.scale, this.top - y * this.scale);
    else this.context.lineTo(this.left + x * this.scale, this.top - y * this.scale);
  }

  /** @param {Box} line */
  trace({ x1, y1, x2, y2 }) {
    this.goTo(x1, y1, true);
    this.goTo(x2, y2, false);
  }

  /** @param {Point[]} points */
  traceLoop(points) {
    points.forEach(({ x, y }, i) => this.goTo(x, y, i === 0));
    if (points.length > 2) this.context.closePath();
  }

  /** Draws the path so far, and starts another. @param {Paint} paint */
  paint({ fill, stroke, width = 1, dash = [], alpha = 1 }) {
    const { context } = this;
    context.globalAlpha = alpha;
    if (fill) {
      context.fillStyle = fill;
      context.fill('evenodd');
    }
    if (stroke) {
      context.strokeStyle = stroke;
      context.lineWidth = width;
      context.setLineDash(dash);
      context.stroke();
    }
    context.globalAlpha = 1;
    context.beginPath();
  }

  /** A polygon, or a line if it has two points. @param {Point[]} points @param {Paint} paint */
  shape(points, paint) {
    this.traceLoop(points);
    this.paint(paint);
  }

  /** @param {Point} middle @param {number} radius @param {Paint} paint */
  dot(middle, radius, paint) {
    const { x, y } = this.pixelOf(middle);
    this.context.arc(x, y, radius, 0, 2 * Math.PI);
    this.paint(paint);
  }

  /** @param {Point} place */
  splitMark(place) {
    this.dot(place, 3.5, { fill: this.colours.ground, stroke: this.colours.bad, width: 2 });
  }

  /** Dims all that is outside a polygon. @param {Point[]} polygon */
  veil(polygon) {
    this.context.rect(0, 0, this.width, this.height);
    this.shape(polygon, { fill: this.colours.ground, alpha: 0.72 });
  }

  /** The part of a line that is `margin` pixels or more within sight, or null.
   * @param {Point[]} ends @param {number} margin */
  inSight([from, to], margin) {
    const [a, b] = [this.pixelOf(from), this.pixelOf(to)];
    let [first, last] = [0, 1];
    for (const [start, step, size] of [
      [a.x, b.x - a.x, this.width],
      [a.y, b.y - a.y, this.height],
    ]) {
      const [near, far] = [(margin - start) / step, (size - margin - start) / step];
      first = Math.max(first, Math.min(near, far));
      last = Math.min(last, Math.max(near, far));
    }
    return first < last ? [between(from, to, first), between(from, to, last)] : null;
  }

  /** A line with a head where it ends or leaves sight. @param {Point[]} ends @param {string} colour */
  arrow(ends, colour) {
    const seen = this.inSight(ends, 4);
    if (!seen) return;
    const [tail, tip] = seen;
    const base = between(tip, tail, clamp(12 / this.scale / distance(tail, tip), 0, 0.5));
    const wing = { x: (base.y - tip.y) / 2, y: (tip.x - base.x) / 2 };
    this.shape([tail, base], { stroke: this.colours.ground, width: 5, alpha: 0.7 });
    this.shape([tail, base], { stroke: colour, width: 2.2 });
    this.shape(
      [tip, { x: base.x + wing.x, y: base.y + wing.y }, { x: base.x - wing.x, y: base.y - wing.y }],
      { fill: colour },
    );
  }

  /**
   * Writes at the first of `places` where it is in sight and clear of other labels, if any is.
   * @param {string} words
   * @param {Point[]} places
   * @param {{ink: string, fill?: string, stroke?: string, item?: number}} look
   */
  label(words, places, { ink, fill, stroke, item = -1 }) {
    const halfWidth = Math.max(LABEL_HALF_HEIGHT, 3.6 * words.length + 5);
    const isClear = (/** @type {Point} */ { x, y }) =>
      x === clamp(x, halfWidth, this.width - halfWidth) &&
      y === clamp(y, LABEL_HALF_HEIGHT, this.height - LABEL_HALF_HEIGHT) &&
      this.labels.every(
        (other) =>
          Math.abs(other.x - x) > halfWidth + other.halfWidth ||
          Math.abs(other.y - y) > 2 * LABEL_HALF_HEIGHT,
      );
    const at = places.map((place) => this.pixelOf(place)).find(isClear);
    if (!at) return;
    this.labels.push({ ...at, halfWidth, item });
    if (this.onlyReserves) return;
    this.context.roundRect(
      at.x - halfWidth,
      at.y - LABEL_HALF_HEIGHT,
      2 * halfWidth,
      2 * LABEL_HALF_HEIGHT,
      LABEL_HALF_HEIGHT,
    );
    this.paint({ fill, stroke });
    this.context.fillStyle = ink;
    this.context.fillText(words, at.x, at.y + 0.5);
  }

  /** Stretches an image over a box of the map.
   * @param {ImageData} image @param {Box} box @param {boolean} smooth */
  image(image, box, smooth) {
    const sheet = new OffscreenCanvas(image.width, image.height);
    sheet.getContext('2d')?.putImageData(image, 0, 0);
    const { x, y } = this.pixelOf({ x: box.x1, y: box.y2 });
    this.context.imageSmoothingEnabled = smooth;
    this.context.drawImage(
      sheet,
      x,
      y,
      (box.x2 - box.x1) * this.scale,
      (box.y2 - box.y1) * this.scale,
    );
  }
}
