// Binary maps with an exact number of segs, vertices, lines or subsectors. Sidedef n faces sector n.
import { saveLumps } from '../support/maps.js';

const SOLID = -1;
export const words = (values) => Buffer.from(Int16Array.from(values).buffer);

/** The arguments to build a file and keep nothing. */
export const tried = (path, ...options) => ['nodes', path, '-o', '/dev/null', '-j1', ...options];

export class Drawn {
  /** Flat: x, y. */
  vertices = [];
  /** Flat, as LINEDEFS has them. */
  lines = [];
  #known = new Map();

  /** The unused vertices and the lines with no side come first, so the others get high numbers. */
  constructor({ unusedVertices = 0, sidelessLines = 0, sectors = 2 } = {}) {
    this.vertices = Array(2 * unusedVertices).fill(0);
    this.sectors = sectors;
    for (let i = 0; i < sidelessLines; i++) this.lines.push(0, 1, 0, 0, 0, SOLID, SOLID);
  }

  #vertex([x, y]) {
    const key = x * 2 ** 16 + y;
    if (!this.#known.has(key)) this.#known.set(key, this.vertices.push(x, y) / 2 - 1);
    return this.#known.get(key);
  }

  line(from, to, front, back = SOLID) {
    this.lines.push(this.#vertex(from), this.#vertex(to), back < 0 ? 1 : 4, 0, 0, front, back);
    return this;
  }

  /** A chequerboard of four segs a cell, which no partition splits; and `extraSegs` on the west. */
  cells(columns, rows, { size = 64, extraSegs = 0 } = {}) {
    const sectorOf = (i, j) =>
      i < 0 || j < 0 || i === columns || j === rows ? SOLID : (i + j) % 2;
    const border = (from, to, right, left) =>
      right === SOLID ? this.line(to, from, left) : this.line(from, to, right, left);
    const [width, height] = [size].flat().concat(size);
    for (let i = 0; i <= columns; i++) {
      for (let j = 0; j <= rows; j++) {
        const [x, y] = [i * width, j * height];
        if (i < columns) border([x, y], [x + width, y], sectorOf(i, j - 1), sectorOf(i, j));
        if (j === rows) continue;
        let at = y;
        for (; extraSegs > 0 && at + 1 < y + height; extraSegs--)
          this.line([x, at], [x, ++at], sectorOf(i, j));
        border([x, at], [x, y + height], sectorOf(i, j), sectorOf(i - 1, j));
      }
    }
    return this;
  }

  get lumps() {
    const SIDEDEFS = Buffer.alloc(60);
    SIDEDEFS.writeUInt16LE(1, 58);
    return {
      MAP01: words([]),
      THINGS: words([]),
      LINEDEFS: words(this.lines),
      SIDEDEFS,
      VERTEXES: words(this.vertices),
      SECTORS: Buffer.alloc(26 * this.sectors),
    };
  }

  save() {
    return saveLumps(this.lumps);
  }
}
