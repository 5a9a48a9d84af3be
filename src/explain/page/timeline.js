// The controls that step through the build, or through the viewer's order.
import { byId, grouped } from './elements.js';
import { clamp } from './geometry.js';

/**
 * @typedef {object} Steps
 * @property {number} length
 * @property {string} invitation Shown while nothing is stepped to.
 * @property {(step: number) => number} itemAt
 * @property {(step: number) => string} describe
 */

/** Playing starts slowly enough to follow, and speeds up so that any tree takes half a minute. */
const [FIRST_STEPS_A_SECOND, SECONDS_TO_PLAY] = [1.4, 30];

export class Timeline {
  #playing = 0;
  #slider = /** @type {HTMLInputElement} */ (byId('steps'));

  /** @param {import('./app.js').App} app */
  constructor(app) {
    this.app = app;
    byId('first').onclick = () => this.goTo(0);
    byId('back').onclick = () => this.advance(-1);
    byId('play').onclick = () => this.toggle();
    byId('next').onclick = () => this.advance(1);
    byId('last').onclick = () => this.goTo(Infinity);
    this.#slider.oninput = () => this.goTo(this.#slider.valueAsNumber, false);
  }

  /** Modes with no steps of their own borrow those of the build. */
  #steps() {
    if (!this.app.mode.timeline) this.app.enter('Tree');
    return /** @type {Steps} */ (this.app.mode.timeline);
  }

  /** @param {number} step */
  #show(step) {
    const { length } = this.#steps();
    this.app.step = step < length ? Math.max(step, 0) : Infinity;
    this.app.selected = -1;
    this.app.changed();
  }

  /** @param {number} step @param {boolean} follow Whether the views move to it. */
  goTo(step, follow = true) {
    const { app } = this;
    this.pause();
    this.#show(step);
    if (follow && app.marked >= 0) {
      app.treeView.reveal(app.marked);
      app.mapView.reveal(app.tree.extent(app.marked));
    }
  }

  /** Past the last step everything shows, and after that comes the first. @param {number} by */
  advance(by) {
    const { length } = this.#steps();
    this.goTo(this.app.step < length ? this.app.step + by : by > 0 ? 0 : length - 1);
  }

  pause() {
    cancelAnimationFrame(this.#playing);
    this.#playing = 0;
    this.app.redraw('panel');
  }

  toggle() {
    if (this.#playing) return this.pause();
    const { length } = this.#steps();
    const [first, started] = [this.app.step < length ? this.app.step : 0, performance.now()];
    const hurry = Math.max(length - FIRST_STEPS_A_SECOND * SECONDS_TO_PLAY, 0);
    const play = () => {
      const seconds = (performance.now() - started) / 1000;
      const step =
        first +
        Math.floor(FIRST_STEPS_A_SECOND * seconds + hurry * (seconds / SECONDS_TO_PLAY) ** 3);
      if (step !== this.app.step) this.#show(step);
      this.#playing = step < length ? requestAnimationFrame(play) : 0;
    };
    play();
    this.app.redraw('panel');
  }

  draw() {
    const { step, mode, modes } = this.app;
    const { length, invitation, describe } = /** @type {Steps} */ (
      mode.timeline ?? modes[0].timeline
    );
    const words =
      step < length ? `${grouped(step + 1)} of ${grouped(length)} · ${describe(step)}` : invitation;
    this.#slider.max = String(length);
    this.#slider.valueAsNumber = clamp(step, 0, length);
    if (byId('step-text').textContent !== words) byId('step-text').textContent = words;
    byId('play').textContent = this.#playing ? 'Pause' : 'Play';
  }
}
