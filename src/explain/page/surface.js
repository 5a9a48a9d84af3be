// What the map and the tree share: a camera that glides, and the gestures that move it.
import { between, distance } from './geometry.js';

/** @import { Point } from './geometry.js' */
/** @typedef {{x: number, y: number, scale: number}} Camera */

const GLIDE_MILLISECONDS = 280;
/** Pixels that a pressed pointer may wander and still click. */
const CLICK_SLACK = 4;
const ZOOM_PER_WHEEL_PIXEL = 0.0022;

export class Surface {
  /** @type {Camera} */
  camera = { x: 0, y: 0, scale: 1 };
  width = 0;
  height = 0;
  /** Whether the camera still shows everything, and so should after a change of size. */
  fitted = true;
  /** @type {Map<number, Point>} */
  #pointers = new Map();
  /** @type {{start: Point, moved: boolean, held: boolean} | null} */
  #press = null;
  #glide = 0;

  /**
   * @param {HTMLElement} element
   * @param {{
   *   home(): Camera,
   *   panned(by: Point): Camera,
   *   zoomed(factor: number, about: Point): Camera,
   *   moved(): void,
   *   hover(at: Point | null, event?: PointerEvent): void,
   *   click(at: Point, event: PointerEvent): void,
   *   hold?(at: Point): boolean,
   * }} owner If `hold` accepts a press, dragging clicks over and over instead of panning.
   */
  constructor(element, owner) {
    this.element = element;
    this.owner = owner;
    element.onpointerdown = (event) => this.#down(event);
    element.onpointermove = (event) => this.#move(event);
    element.onpointerup = element.onpointercancel = (event) => this.#up(event);
    element.onpointerleave = () => owner.hover(null);
    element.addEventListener('wheel', (event) => this.#wheel(event), { passive: false });
    new ResizeObserver(() => this.resize()).observe(element);
  }

  get middle() {
    return { x: this.width / 2, y: this.height / 2 };
  }

  resize() {
    this.width = this.element.clientWidth || 1;
    this.height = this.element.clientHeight || 1;
    if (this.fitted) this.camera = this.owner.home();
    this.owner.moved();
  }

  /** Clears a canvas, and sets it to draw in CSS pixels. @param {HTMLCanvasElement} canvas */
  blank(canvas) {
    const [width, height] = [this.width, this.height].map((size) =>
      Math.round(size * devicePixelRatio),
    );
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, this.width, this.height);
    return context;
  }

  /** @param {Camera} camera */
  jump(camera) {
    cancelAnimationFrame(this.#glide);
    this.camera = camera;
    this.fitted = false;
    this.owner.moved();
  }

  /** @param {Camera} to */
  glide(to) {
    const [from, started] = [this.camera, performance.now()];
    const still = matchMedia('(prefers-reduced-motion: reduce)').matches;
    const advance = () => {
      const time = still ? 1 : Math.min((performance.now() - started) / GLIDE_MILLISECONDS, 1);
      const eased = time * time * (3 - 2 * time);
      const scale = from.scale * (to.scale / from.scale) ** eased;
      // Moving in step with the width of the view keeps the goal from swinging out of sight.
      const zoom = 1 / to.scale - 1 / from.scale;
      const part = Math.abs(zoom) * to.scale < 1e-3 ? eased : (1 / scale - 1 / from.scale) / zoom;
      this.camera = time < 1 ? { ...between(from, to, part), scale } : to;
      this.owner.moved();
      if (time < 1) this.#glide = requestAnimationFrame(advance);
    };
    cancelAnimationFrame(this.#glide);
    this.fitted = false;
    advance();
  }

  /** @param {number} factor */
  zoom(factor) {
    this.glide(this.owner.zoomed(factor, this.middle));
  }

  fit() {
    this.glide(this.owner.home());
    this.fitted = true;
  }

  /** @param {MouseEvent} event */
  #placeOf(event) {
    const { left, top } = this.element.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  }

  /** @param {PointerEvent} event */
  #down(event) {
    if (event.button > 1) return;
    const start = this.#placeOf(event);
    this.#pointers.set(event.pointerId, start);
    const alone = this.#pointers.size === 1;
    this.#press = { start, moved: !alone, held: alone && (this.owner.hold?.(start) ?? false) };
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const [at, last, press] = [
      this.#placeOf(event),
      this.#pointers.get(event.pointerId),
      this.#press,
    ];
    if (last && !event.buttons) this.#pointers.delete(event.pointerId); // It was let go outside.
    if (!last || !press || !event.buttons) return this.owner.hover(at, event);
    if (!press.moved && distance(at, press.start) <= CLICK_SLACK) return;
    press.moved = true;
    this.element.setPointerCapture(event.pointerId);
    this.element.classList.add('dragging');
    this.owner.hover(null);
    this.#pointers.set(event.pointerId, at);
    if (press.held) return this.owner.click(at, event);
    const other = [...this.#pointers.values()].find((each) => each !== at);
    const share = other ? 0.5 : 1;
    this.jump(this.owner.panned({ x: share * (at.x - last.x), y: share * (at.y - last.y) }));
    if (other)
      this.jump(
        this.owner.zoomed(
          distance(at, other) / (distance(last, other) || 1),
          between(at, other, 0.5),
        ),
      );
  }

  /** @param {PointerEvent} event */
  #up(event) {
    if (!this.#pointers.delete(event.pointerId)) return;
    this.element.classList.remove('dragging');
    if (event.type === 'pointerup' && !this.#press?.moved)
      this.owner.click(this.#placeOf(event), event);
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    // A touchpad's pinch comes as small turns of the wheel with Control held.
    const pixels = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 4 : 1);
    this.jump(this.owner.zoomed(Math.exp(-pixels * ZOOM_PER_WHEEL_PIXEL), this.#placeOf(event)));
  }
}
