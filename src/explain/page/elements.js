// Making the page's elements. Strings always become text, never markup.
import { rampChannels } from './theme.js';

/** @import { Point } from './geometry.js' */
/** @typedef {Node | string | false} Content False is left out. */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {Element} holder @param {Content[]} contents */
export function fill(holder, contents) {
  holder.replaceChildren(...contents.filter((each) => each !== false));
}

/**
 * @param {string} kind A tag, with any classes after dots.
 * @param {Record<string, any>} properties
 * @param {...Content} contents
 */
export function make(kind, properties, ...contents) {
  const [tag, ...classes] = kind.split('.');
  const made = document.createElement(tag);
  made.classList.add(...classes);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes('-')) made.setAttribute(name, value);
    else Object.assign(made, { [name]: value });
  }
  fill(made, contents);
  return made;
}

/** @param {string} kind @param {...Content} contents */
export const text = (kind, ...contents) => make(kind, {}, ...contents);

/** @param {string} label @param {() => void} onclick @param {string} kind */
export const action = (label, onclick, kind = 'button') => make(kind, { onclick }, label);

/** @param {(Content[] | false)[]} rows Each is a name and then its value. */
export function facts(rows) {
  const present = rows.filter((row) => row !== false);
  return text(
    'dl.facts',
    ...present.flatMap(([name, ...value]) => [text('dt', name), text('dd', ...value)]),
  );
}

/** A button in a list, which previews something while it has the pointer or the focus.
 * @param {{press(): void, preview?(on: boolean): void, current?: boolean}} behaviour
 * @param {...Content} cells */
export function row({ press, preview = () => {}, current = false }, ...cells) {
  const [on, off] = [() => preview(true), () => preview(false)];
  const onfocus = () => made.matches(':focus-visible') && on();
  const events = { onclick: press, onpointerenter: on, onpointerleave: off, onfocus, onblur: off };
  /** @type {HTMLElement} */
  const made = make('button', { ...events, 'aria-current': current }, ...cells);
  return made;
}

/** @param {string} columns As for a CSS grid. @param {Content[]} rows */
export const list = (columns, rows) =>
  make('div.rows', { style: `--columns: ${columns}` }, ...rows);

/** @param {...[number, string]} parts Each is a fraction and a colour. */
export function bar(...parts) {
  const piece = (/** @type {[number, string]} */ [part, colour]) =>
    make('i', { style: `width: ${100 * part}%; background: ${colour}` });
  return text('span.bar', ...parts.map(piece));
}

/** @param {Parameters<rampChannels>[0]} name @param {string} low @param {string} high */
export function rampLegend(name, low, high) {
  const stops = Array.from({ length: 13 }, (_, i) => `rgb(${rampChannels(name, i / 12)})`);
  return text(
    'div',
    make('div.ramp', { style: `background: linear-gradient(90deg, ${stops})` }),
    text('div.ramp-ends', text('span', low), text('span', high)),
  );
}

const NUMBERS = new Intl.NumberFormat('en');

/** @param {number} count */
export const grouped = (count) => NUMBERS.format(count);

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;

/** @param {Point} point */
export const placeText = ({ x, y }) => `(${Number(x.toFixed(2))}, ${Number(y.toFixed(2))})`;
