// The map, on two canvases: the lower holds the picture, and the upper what the pointer changes.
import { Backdrop } from './backdrop.js';
import { byId, placeText } from './elements.js';
import { clamp, longerSide, widened } from './geometry.js';
import { drawFloors, drawLinedefs, drawNode, drawSubsector, itemsInSight } from './map_parts.js';
import { LABEL_HALF_HEIGHT, Pen } from './pen.js';
import { Surface } from './surface.js';

/** @import { Box, Point } from './geometry.js' */

/** A picture of more items than this is moved as an image, and redrawn once the camera rests. */
const MOST_ITEMS_DRAWN_LIVE = 1500;
const REST_MILLISECONDS = 120;
const MOST_PIXELS_A_UNIT = 64;

export class MapView {
  /** The pen that drew the lower canvas, and so its camera. @type {Pen | null} */
  #picture = null;
  /** @type {import('./pen.js').PlacedLabel[]} */
  #labels = [];
  #crowd = 0;
  #rest = 0;
  /** The subsector under the pointer. */
  #touched = -1;

  /** @param {import('./app.js').App} app */
  constructor(app) {
    this.app = app;
    const canvases = byId('map').querySelectorAll('canvas');
    this.lower = canvases[0];
    this.upper = canvases[1];
    /** @type {Surface} */
    this.surface = new Surface(byId('map'), this);
    this.backdrop = new Backdrop(app, this.surface);
  }

  /** @param {Box} box */
  #framing(box) {
    const { width, height } = this.surface;
    const scale = Math.min(
      width / (box.x2 - box.x1),
      height / (box.y2 - box.y1),
      MOST_PIXELS_A_UNIT,
    );
    return { x: (box.x1 + box.x2) / 2, y: (box.y1 + box.y2) / 2, scale };
  }

  home() {
    return this.#framing(this.app.tree.frame);
  }

  /** @param {Box} box */
  show(box) {
    const camera = this.#framing(widened(box, 0.15 * longerSide(box) + 48));
    this.surface.glide(camera.scale > this.home().scale ? camera : this.home());
  }

  /** Moves only if the box is out of sight or too small to make out.
   * @param {Box} box @param {number} leastPixels */
  reveal(box, leastPixels = 40) {
    const { camera, width, height } = this.surface;
    const [corner, opposite] = [
      this.placeAt({ x: 0, y: height }),
      this.placeAt({ x: width, y: 0 }),
    ];
    const inSight =
      box.x1 >= corner.x && box.y1 >= corner.y && box.x2 <= opposite.x && box.y2 <= opposite.y;
    if (!inSight || longerSide(box) * camera.scale < leastPixels)
      this.show(widened(box, 0.3 * longerSide(box)));
  }

  /** @param {Point} pixel */
  placeAt(pixel) {
    const { camera, middle } = this.surface;
    return {
      x: camera.x + (pixel.x - middle.x) / camera.scale,
      y: camera.y - (pixel.y - middle.y) / camera.scale,
    };
  }

  /** @param {Point} by */
  panned(by) {
    const { middle, camera } = this.surface;
    return { ...this.placeAt({ x: middle.x - by.x, y: middle.y - by.y }), scale: camera.scale };
  }

  /** @param {number} factor @param {Point} about */
  zoomed(factor, about) {
    const { camera } = this.surface;
    const scale = clamp(camera.scale * factor, this.home().scale / 2, MOST_PIXELS_A_UNIT);
    const [place, kept] = [this.placeAt(about), camera.scale / scale];
    return {
      x: place.x + (camera.x - place.x) * kept,
      y: place.y + (camera.y - place.y) * kept,
      scale,
    };
  }

  moved() {
    const live = this.#crowd <= MOST_ITEMS_DRAWN_LIVE;
    clearTimeout(this.#rest);
    if (!live) this.#rest = window.setTimeout(() => this.app.redraw('picture'), REST_MILLISECONDS);
    this.app.redraw(live ? 'picture' : 'marks');
  }

  /** The node whose number is under the pointer, or -1. @param {Point} pixel */
  #labelAt({ x, y }) {
    const isUnder = (/** @type {import('./pen.js').PlacedLabel} */ label) =>
      label.item >= 0 &&
      Math.abs(label.x - x) <= label.halfWidth &&
      Math.abs(label.y - y) <= LABEL_HALF_HEIGHT;
    return this.#labels.find(isUnder)?.item ?? -1;
  }

  /** @param {Point | null} pixel @param {PointerEvent} [event] */
  hover(pixel, event) {
    const { tree, mode } = this.app;
    const place = pixel && this.placeAt(pixel);
    const node = pixel ? this.#labelAt(pixel) : -1;
    const leaf = place ? tree.locate(place) : -1;
    this.#touched = place && tree.encloses(leaf, place) ? leaf : -1;
    const note = mode.point?.(place, 1 / this.surface.camera.scale) ?? '';
    const area = this.#touched >= 0 && `${tree.label(leaf)}, sector ${tree.items.sector[leaf]}`;
    const where = place && placeText({ x: Math.round(place.x), y: Math.round(place.y) });
    byId('readout').textContent = [where, note || area].filter(Boolean).join(' · ');
    this.surface.element.classList.toggle('pointing', node >= 0);
    this.app.hover(node, event);
    this.app.redraw('marks');
  }

  /** @param {Point} pixel */
  hold(pixel) {
    return this.app.mode.hold?.(this.placeAt(pixel), 1 / this.surface.camera.scale) ?? false;
  }

  /** @param {Point} pixel @param {PointerEvent} [event] Absent for the keyboard. */
  click(pixel, event) {
    const node = event ? this.#labelAt(pixel) : -1;
    this.surface.element.classList.toggle('keyed', !event);
    if (node >= 0) this.app.select(node);
    else this.app.mode.click(this.placeAt(pixel), 1 / this.surface.camera.scale);
  }

  drawPicture() {
    const { tree, mode, theme, map } = this.app;
    const pen = (this.#picture = new Pen(this.surface, this.lower, theme));
    const items = itemsInSight(pen, tree);
    this.#crowd = items.length;
    const crowded = items.length > MOST_ITEMS_DRAWN_LIVE;
    const colourOf = (/** @type {number} */ leaf) => mode.floorColour?.(leaf) ?? mode.colour(leaf);
    if (crowded) this.backdrop.drawFloors(pen, items, colourOf);
    else drawFloors(pen, tree, items, colourOf);
    mode.drawUnderLines?.(pen);
    if (crowded) this.backdrop.drawLines(pen);
    else drawLinedefs(pen, map, items.length);
    mode.drawPicture?.(pen, items);
  }

  drawMarks() {
    const { tree, mode, theme, hovered } = this.app;
    const pen = new Pen(this.surface, this.upper, theme);
    const picture = this.#picture ?? pen;
    const zoom = pen.scale / picture.scale;
    const shift = [pen.left - picture.left * zoom, pen.top - picture.top * zoom];
    this.lower.style.transform = `matrix(${zoom}, 0, 0, ${zoom}, ${shift})`;
    if (hovered >= 0) this.#drawItem(pen, hovered);
    mode.drawMarks(pen);
    if (this.#touched >= 0 && this.#touched < tree.count && hovered < 0 && !mode.point)
      pen.shape(tree.polygon(this.#touched), { stroke: theme.colours.ink, width: 1.5, alpha: 0.8 });
    // A hovered node's marks replace the others, so keep the labels that the pointer came by.
    if (hovered < 0) this.#labels = pen.labels;
  }

  /** It gives way to a hovered item. @param {Pen} pen */
  drawMarked(pen) {
    const { hovered, marked } = this.app;
    if (hovered < 0 && marked >= 0) this.#drawItem(pen, marked);
  }

  /** @param {Pen} pen @param {number} item */
  #drawItem(pen, item) {
    const { tree } = this.app;
    if (tree.isLeaf(item)) drawSubsector(pen, tree, item);
    else
      drawNode(
        pen,
        tree,
        item,
        tree.items.line[item] >= 0 ? this.app.linedef(tree.items.line[item]) : null,
      );
  }
}
