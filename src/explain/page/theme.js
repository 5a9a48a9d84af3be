// Colours for the canvases. The named ones come from page.css.
import { clamp } from './geometry.js';

const COLOUR_NAMES = [
  'card',
  'ground',
  'ink',
  'soft',
  'faint',
  'floor',
  'accent',
  'on-accent',
  'left',
  'right',
  'bad',
  'caution',
  'good',
];
const SHADES = 96;

/** Evenly spaced stops of red, green and blue. */
const RAMPS = {
  heat: [
    [68, 120, 220],
    [50, 190, 190],
    [240, 220, 80],
    [250, 140, 40],
    [225, 35, 60],
  ],
  depth: [
    [255, 226, 92],
    [255, 150, 70],
    [226, 80, 122],
    [140, 72, 182],
    [62, 74, 168],
  ],
  over: [
    [232, 70, 220],
    [104, 28, 176],
  ],
  price: [
    [30, 170, 90],
    [225, 175, 20],
    [240, 115, 30],
    [220, 40, 70],
  ],
};

/** @param {keyof RAMPS} name @param {number} part From 0 to 1. */
export function rampChannels(name, part) {
  const stops = RAMPS[name];
  const place = clamp(part, 0, 1) * (stops.length - 1);
  const low = Math.min(Math.floor(place), stops.length - 2);
  return stops[low].map((value, i) =>
    Math.round(value + (stops[low + 1][i] - value) * (place - low)),
  );
}

export class Theme {
  /** @type {Record<string, string>} */
  colours = {};
  dark = false;
  font = '';
  /** @type {string[]} */
  #tints = [];
  /** @type {string[]} */
  #vivid = [];
  /** @type {Record<string, string[]>} */
  #ramps = {};

  /** @param {boolean} dark */
  apply(dark) {
    this.dark = dark;
    document.documentElement.dataset.theme = dark ? 'dark' : 'light';
    const style = getComputedStyle(document.body);
    this.font = style.fontFamily;
    for (const name of COLOUR_NAMES) this.colours[name] = style.getPropertyValue(`--${name}`);
    const hueOf = (/** @type {number} */ shade) => 15 + (330 * shade) / SHADES;
    this.#vivid = Array.from(
      { length: SHADES },
      (_, i) => `oklch(${dark ? 0.7 : 0.68} 0.13 ${hueOf(i)})`,
    );
    this.#tints = Array.from({ length: 3 * SHADES }, (_, i) => {
      const lightness = (dark ? 0.41 : 0.83) + 0.04 * (i % 3);
      const hue = hueOf(Math.floor(i / 3));
      return `oklch(${lightness} ${dark ? 0.088 : 0.1 - 0.015 * (i % 3)} ${hue})`;
    });
  }

  /**
   * The hue follows the order of the build, so a subtree is one range of hues in the map and the
   * tree alike. Neighbours differ in lightness.
   * @param {number} place @param {number} count @param {boolean} vivid
   */
  tint(place, count, vivid) {
    const shade = Math.floor((SHADES * place) / count);
    return vivid ? this.#vivid[shade] : this.#tints[3 * shade + (Math.floor(place) % 3)];
  }

  /** @param {keyof RAMPS} name @param {number} part From 0 to 1. */
  ramp(name, part) {
    this.#ramps[name] ??= Array.from(
      { length: SHADES + 1 },
      (_, i) => `rgb(${rampChannels(name, i / SHADES)})`,
    );
    return this.#ramps[name][Math.round(clamp(part, 0, 1) * SHADES)];
  }
}
