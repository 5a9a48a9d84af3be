// The floors and lines of a crowded map, kept for as long as the camera stays. Stepping and moving
// the viewer only change colours, and a canvas takes many frames to fill 10,000 polygons again.
import { drawLinedefs } from './map_parts.js';
import { Pen } from './pen.js';

/** @import { Tree } from './tree.js' */

/**
 * For each pixel, one more than the subsector at its middle, or 0.
 * @param {Pen} pen @param {Tree} tree @param {number[]} leaves
 */
function findOwners({ width, height, left, top, scale }, { corners, firstCorner }, leaves) {
  const owners = new Int32Array(width * height);
  const [starts, ends] = [new Float64Array(height).fill(Infinity), new Float64Array(height)];
  for (const leaf of leaves) {
    let firstRow = height;
    let endRow = 0;
    for (
      let i = firstCorner[leaf], last = firstCorner[leaf + 1] - 1;
      i < firstCorner[leaf + 1];
      last = i++
    ) {
      const x = left + corners.x[i] * scale;
      const y = top - corners.y[i] * scale;
      const otherY = top - corners.y[last] * scale;
      const slope = (left + corners.x[last] * scale - x) / (otherY - y);
      const from = Math.max(Math.round(Math.min(y, otherY)), 0);
      const to = Math.min(Math.round(Math.max(y, otherY)), height);
      for (let row = from; row < to; row++) {
        const crossing = Math.round(x + (row + 0.5 - y) * slope);
        starts[row] = Math.min(starts[row], Math.max(crossing, 0));
        ends[row] = Math.max(ends[row], Math.min(crossing, width));
      }
      firstRow = Math.min(firstRow, from);
      endRow = Math.max(endRow, to);
    }
    for (let row = firstRow; row < endRow; row++) {
      for (let column = starts[row]; column < ends[row]; column++)
        owners[row * width + column] = leaf + 1;
      starts[row] = Infinity;
      ends[row] = 0;
    }
  }
  return owners;
}

/** @param {Uint32Array} pixels @param {Int32Array} owners @param {Uint32Array} palette */
function recolour(pixels, owners, palette) {
  for (let i = 0; i < pixels.length; i++) pixels[i] = palette[owners[i]];
}

export class Backdrop {
  #lines = document.createElement('canvas');
  #owners = new Int32Array();
  #floors = new ImageData(1, 1);
  /** What those were made for. @type {{view: string, tree?: Tree}} */
  #made = { view: '' };
  /** Colours as pixels. @type {Map<string, number>} */
  #pixels = new Map();
  #swatch = /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true })
  );

  /** @param {import('./app.js').App} app @param {import('./surface.js').Surface} surface */
  constructor(app, surface) {
    this.app = app;
    this.surface = surface;
  }

  /** @param {string} colour */
  #pixelOf(colour) {
    let pixel = this.#pixels.get(colour);
    if (pixel !== undefined) return pixel;
    this.#swatch.fillStyle = colour;
    this.#swatch.fillRect(0, 0, 1, 1);
    pixel = new Uint32Array(this.#swatch.getImageData(0, 0, 1, 1).data.buffer)[0];
    this.#pixels.set(colour, pixel);
    return pixel;
  }

  /** @param {Pen} pen @param {number[]} items Those in sight. @param {(leaf: number) => string} colourOf */
  drawFloors(pen, items, colourOf) {
    const { tree, theme, map } = this.app;
    const leaves = items.filter((item) => tree.isLeaf(item));
    const view = String([
      pen.left,
      pen.top,
      pen.scale,
      pen.width,
      pen.height,
      devicePixelRatio,
      theme.dark,
    ]);
    if (view !== this.#made.view) {
      drawLinedefs(new Pen(this.surface, this.#lines, theme), map, items.length);
      this.#floors = new ImageData(pen.width, pen.height);
    }
    if (view !== this.#made.view || tree !== this.#made.tree)
      this.#owners = findOwners(pen, tree, leaves);
    this.#made = { view, tree };
    const palette = new Uint32Array(tree.count + 1);
    for (const leaf of leaves) palette[leaf + 1] = this.#pixelOf(colourOf(leaf));
    recolour(new Uint32Array(this.#floors.data.buffer), this.#owners, palette);
    pen.image(this.#floors, pen.sight, true);
  }

  /** Call it after drawFloors(). @param {Pen} pen */
  drawLines(pen) {
    pen.context.drawImage(this.#lines, 0, 0, pen.width, pen.height);
  }
}
