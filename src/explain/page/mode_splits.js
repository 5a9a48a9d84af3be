// Where splits cluster, and which partitions made them.
import { itemRow, linedefText } from './describe.js';
import { bar, counted, grouped, list, rampLegend, text } from './elements.js';
import { rampChannels } from './theme.js';

/** @import { Pen } from './pen.js' */

const HEAT_CELL_PIXELS = 4;
/** In cells: how far a split's warmth spreads. */
const HEAT_REACH = 6;
const NODES_LISTED = 30;

/** @param {Pen} pen @param {import('./geometry.js').Point[]} places */
function drawDensity(pen, places) {
  const [width, height] = [pen.width, pen.height].map((size) => Math.ceil(size / HEAT_CELL_PIXELS));
  const heat = new Float32Array(width * height);
  for (const place of places) {
    const pixel = pen.pixelOf(place);
    const [x, y] = [pixel.x, pixel.y].map((value) => value / HEAT_CELL_PIXELS - 0.5);
    for (
      let j = Math.max(Math.ceil(y - HEAT_REACH), 0);
      j < Math.min(y + HEAT_REACH, height);
      j++
    ) {
      for (let i = Math.max(Math.ceil(x - HEAT_REACH), 0); i < Math.min(x + HEAT_REACH, width); i++)
        heat[j * width + i] +=
          Math.max(1 - ((i - x) ** 2 + (j - y) ** 2) / HEAT_REACH ** 2, 0) ** 2;
    }
  }
  const hottest = heat.reduce((a, b) => Math.max(a, b), 4);
  const image = new ImageData(width, height);
  heat.forEach((value, i) => {
    const part = (value / hottest) ** 0.7;
    if (value) image.data.set([...rampChannels('heat', part), Math.min(700 * part, 225)], 4 * i);
  });
  const [cell, { x1, y2 }] = [HEAT_CELL_PIXELS / pen.scale, pen.sight];
  pen.image(image, { x1, y1: y2 - height * cell, x2: x1 + width * cell, y2 }, true);
}

export class SplitsMode {
  name = 'Splits';
  /** The nodes that split, the worst first. @type {number[]} */
  #culprits = [];

  /** @param {import('./app.js').App} app */
  constructor(app) {
    this.app = app;
  }

  refresh() {
    const { tree } = this.app;
    const nodes = [...new Set(tree.splits.item)].filter((item) => !tree.isLeaf(item));
    this.#culprits = nodes.sort((a, b) => tree.ownSplits[b] - tree.ownSplits[a] || a - b);
  }

  colour() {
    return this.app.theme.colours.floor;
  }

  /** @param {number} item */
  branchColour(item) {
    const { tree, theme } = this.app;
    const splits = tree.ownSplits[item];
    return splits
      ? theme.ramp('heat', Math.sqrt(splits / tree.ownSplits[this.#culprits[0] ?? item]))
      : theme.colours.faint;
  }

  /** @param {Pen} pen */
  #placesInSight(pen) {
    const { x, y } = this.app.tree.splits;
    return Array.from(x, (_, i) => ({ x: x[i], y: y[i] })).filter((at) =>
      pen.sees(at.x, at.y, at.x, at.y),
    );
  }

  /** @param {Pen} pen */
  drawUnderLines(pen) {
    drawDensity(pen, this.#placesInSight(pen));
  }

  /** @param {Pen} pen */
  drawPicture(pen) {
    const places = this.#placesInSight(pen);
    for (const place of places.length < 300 ? places : []) pen.splitMark(place);
  }

  /** @param {Pen} pen */
  drawMarks(pen) {
    this.app.mapView.drawMarked(pen);
  }

  /** Selects the node that made the nearest split.
   * @param {import('./geometry.js').Point} place @param {number} pixel Its size in map units. */
  click(place, pixel) {
    const { x, y, item } = this.app.tree.splits;
    let [nearest, least] = [-1, HEAT_REACH * HEAT_CELL_PIXELS * pixel];
    item.forEach((node, i) => {
      const away = Math.hypot(x[i] - place.x, y[i] - place.y);
      if (away < least) [nearest, least] = [node, away];
    });
    this.app.select(nearest);
  }

  panel() {
    const { app } = this;
    const { tree } = app;
    const most = tree.ownSplits[this.#culprits[0]];
    const entry = (/** @type {number} */ node) =>
      itemRow(
        app,
        node,
        text('span.soft', linedefText(tree, node)),
        bar([tree.ownSplits[node] / most, this.branchColour(node)]),
        text('b', grouped(tree.ownSplits[node])),
      );
    return [
      text('h2', counted(tree.splitsWithin(0), 'split')),
      text(
        'p',
        'A partition that crosses a line cuts each of its sides in two. Every split is one more seg to draw, and a rounded vertex that may show as a slime trail.',
      ),
      ...(this.#culprits.length === 0
        ? []
        : [
            text('p', text('b', 'Click a split'), ' to find the node that made it.'),
            rampLegend('heat', 'sparse', 'the densest in sight'),
            text('h3', 'The nodes that split most'),
            list('52px 98px 1fr 28px', this.#culprits.slice(0, NODES_LISTED).map(entry)),
          ]),
    ];
  }
}
