// The order in which a renderer meets the subsectors from one place.
import { itemName, itemRow } from './describe.js';
import { grouped, list, placeText, rampLegend, text } from './elements.js';
import { distance, measurePolygon } from './geometry.js';
import { roomySubsectors } from './map_parts.js';

/** @import { Point } from './geometry.js' */
/** @import { Pen } from './pen.js' */

const FIRST_LISTED = 40;
const EYE_RADIUS = 9;

export class ViewerMode {
  name = 'Viewer';
  #eye = { x: 0, y: 0 };
  #placed = false;
  #order = new Int32Array();
  #rank = new Int32Array();

  /** @param {import('./app.js').App} app */
  constructor(app) {
    this.app = app;
  }

  /** Until it is placed, the viewer stands at the player's start, or in the largest subsector. */
  #firstPlace() {
    const { tree, about } = this.app;
    if (about.start) return about.start;
    let largest = { area: 0, x: 0, y: 0 };
    for (let item = 0; item < tree.count; item++) {
      const each = measurePolygon(tree.polygon(item));
      if (each.area > largest.area) largest = each;
    }
    return largest;
  }

  refresh() {
    if (!this.#placed) this.#eye = this.#firstPlace();
    ({ order: this.#order, rank: this.#rank } = this.app.tree.orderFrom(this.#eye));
  }

  get timeline() {
    const { tree } = this.app;
    const itemAt = (/** @type {number} */ step) => this.#order[step];
    const describe = (/** @type {number} */ step) => itemName(tree, itemAt(step));
    return { length: this.#order.length, invitation: 'Step from front to back', itemAt, describe };
  }

  /** The root spreads the nearest few over more of the colours. @param {number} item */
  colour(item) {
    const { theme, tree, step } = this.app;
    if (this.#rank[item] > step) return theme.colours.floor;
    const middle = this.#rank[item] + (tree.leaves(item) - 1) / 2;
    return theme.ramp('depth', (middle / Math.max(this.#order.length - 1, 1)) ** 0.6);
  }

  /** @param {number} leaf */
  labelColour(leaf) {
    return `color-mix(in srgb, ${this.colour(leaf)} 50%, var(--card))`;
  }

  /** @param {Pen} pen @param {number[]} items */
  drawPicture(pen, items) {
    const look = { ink: pen.colours.ink, fill: pen.colours.card };
    for (const { leaf, middle } of roomySubsectors(pen, this.app.tree, items, items.length))
      if (this.#rank[leaf] <= this.app.step)
        pen.label(String(this.#rank[leaf] + 1), [middle], look);
  }

  /** @param {Pen} pen */
  drawMarks(pen) {
    this.app.mapView.drawMarked(pen);
    pen.dot(this.#eye, EYE_RADIUS, { fill: '#fff', stroke: '#111', width: 2 });
    pen.dot(this.#eye, EYE_RADIUS / 2.4, { fill: '#111' });
  }

  /** @param {Point} place @param {number} pixel Its size in map units. */
  hold(place, pixel) {
    return distance(place, this.#eye) < 1.5 * EYE_RADIUS * pixel;
  }

  /** @param {Point} place */
  click(place) {
    this.#eye = place;
    this.#placed = true;
    this.app.selected = -1;
    this.app.changed();
  }

  panel() {
    const { app } = this;
    const entry = (/** @type {number} */ leaf, /** @type {number} */ i) =>
      itemRow(
        app,
        leaf,
        text('span.soft', `sector ${app.tree.items.sector[leaf]}`),
        text('b', String(i + 1)),
      );
    return [
      text('h2', `From ${placeText({ x: Math.round(this.#eye.x), y: Math.round(this.#eye.y) })}`),
      text(
        'p',
        text('b', 'Click the map'),
        ' or drag the eye to move the viewer. At each node the renderer takes the viewer’s side first, so no subsector can hide one that came before it, whichever way the viewer faces.',
      ),
      rampLegend('depth', 'first', 'last'),
      text(
        'h3',
        this.#order.length > FIRST_LISTED
          ? `The first ${FIRST_LISTED} of ${grouped(this.#order.length)}`
          : 'Front to back',
      ),
      list('62px 1fr auto', [...this.#order.subarray(0, FIRST_LISTED)].map(entry)),
    ];
  }
}
