// kerf's own builder (../wasm/module.c), on a worker so that the page keeps moving.
import { byId } from './elements.js';
import { readTables, unpackBytes } from './tables.js';

/** @import { Tables } from './tables.js' */
/** @typedef {[name: string, ...columns: ArrayLike<number>[]]} Calls One call for each row. */

/** The worker's whole program. It is sent as text, so it can use nothing outside itself. */
function serveBuilder() {
  /** @type {Promise<any>} */
  let loading;
  const ignored = new Proxy({}, { get: () => () => 0 }); // It prints nothing and has no files.
  self.onmessage = async (
    /** @type {MessageEvent<{id: number, code?: Uint8Array<ArrayBuffer>, calls: Calls[]}>} */ {
      data,
    },
  ) => {
    try {
      loading ??= WebAssembly.instantiate(data.code ?? new Uint8Array(), {
        env: ignored,
        wasi_snapshot_preview1: ignored,
      });
      const { exports } = (await loading).instance;
      if (data.code) exports._initialize();
      let succeeded = true;
      for (const [name, ...columns] of data.calls) {
        for (let row = 0; succeeded && row < (columns[0]?.length ?? 1); row++)
          succeeded = exports[name](...columns.map((column) => column[row]));
      }
      const answer = new Uint8Array(
        exports.memory.buffer,
        exports.answer_data(),
        exports.answer_size(),
      ).slice();
      const problem = succeeded ? '' : new TextDecoder().decode(answer) || 'out of memory';
      self.postMessage({ id: data.id, answer, problem }, { transfer: [answer.buffer] });
    } catch (error) {
      self.postMessage({ id: data.id, problem: String(error) });
    }
  };
}

export class Builder {
  /** False in a page from a kerf that was compiled without Emscripten. */
  static get isPresent() {
    return Boolean(byId('builder').textContent);
  }

  /** @type {Map<number, (reply: {answer: Uint8Array, problem: string}) => void>} */
  #waiting = new Map();
  #lastId = 0;
  #worker = new Worker(
    URL.createObjectURL(new Blob([`(${serveBuilder})()`], { type: 'text/javascript' })),
  );
  #ready;

  /** @param {Tables} map @param {boolean} closed */
  constructor({ vertices, lines, zones, zoneCorners }, closed) {
    this.closed = closed;
    this.#worker.onmessage = ({ data }) => this.#waiting.get(data.id)?.(data);
    /** @type {Calls[]} */
    const calls = [
      ['add_vertex', vertices.x, vertices.y],
      ['add_line', lines.from, lines.to, lines.right, lines.left, lines.keepWhole],
      ['add_corner', zoneCorners.x, zoneCorners.y],
      ['add_zone', zones.corners, zones.x, zones.y],
    ];
    this.#ready = unpackBytes(byId('builder')).then((code) => this.#send(calls, code));
  }

  /** @param {Calls[]} calls @param {Uint8Array} [code] @returns {Promise<Tables>} */
  #send(calls, code) {
    const id = ++this.#lastId;
    this.#worker.postMessage({ id, calls, code });
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, ({ answer, problem }) => {
        this.#waiting.delete(id);
        if (problem) reject(new Error(problem));
        else resolve(readTables(answer));
      });
    });
  }

  /** @param {import('./picks.js').Picks} picks */
  async build(picks) {
    await this.#ready;
    const paths = [...picks.keys()].sort();
    const indices = new Map(paths.map((path, i) => [path, i]));
    const children = (/** @type {string} */ step) =>
      paths.map((path) => indices.get(path + step) ?? -1);
    const lines = paths.map((path) => picks.get(path) ?? -1);
    return this.#send([
      ['add_pick', lines, children('R'), children('L')],
      ['build', [Number(this.closed)]],
    ]);
  }

  /** The lines that could divide a node. @param {import('./picks.js').Step[]} steps */
  async survey(steps) {
    await this.#ready;
    const [lines, sides] = [steps.map((step) => step.line), steps.map((step) => step.side)];
    return (await this.#send([['add_step', lines, sides], ['survey']])).candidates;
  }
}
