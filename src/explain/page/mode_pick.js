// Choosing a node's partition by hand.
import { Builder } from './builder.js';
import { itemName, linedefText } from './describe.js';
import {
  action,
  bar,
  counted,
  fill,
  grouped,
  list,
  make,
  rampLegend,
  row,
  text,
} from './elements.js';
import { between, distanceToLine, endsOf, leftness, rayAlong } from './geometry.js';
import { drawDivision } from './map_parts.js';
import { pathOf, stepsTo, withoutPick, withPick } from './picks.js';

/** @import { Point } from './geometry.js' */
/** @import { Pen } from './pen.js' */
/** @typedef {{line: number, splits: number, left: number, right: number}} Candidate */

const ROWS_A_PAGE = 60;
const MOST_LABELLED = 150;
/** In pixels: how near a line the pointer must be. */
const PICK_REACH = 10;
/** In map units: an end this near a partition is not counted as across it. */
const ON_PARTITION = 1 / 32;

/** @type {Record<string, (a: Candidate, b: Candidate) => number>} */
const ORDERS = {
  'Fewest splits': () => 0, // The builder's own order.
  'Most even': (a, b) => Math.max(a.left, a.right) - Math.max(b.left, b.right),
};

export class PickMode {
  name = 'Pick';
  /** @type {Builder | null} */
  #builder = null;
  /** The node that was last surveyed. `candidates` is null until the answer comes. */
  #survey = {
    tree: /** @type {object | null} */ (null),
    node: -1,
    problem: '',
    mostSplits: 1,
    segs: /** @type {number[]} */ ([]),
    candidates: /** @type {Map<number, Candidate> | null} */ (null),
  };
  /** @type {Candidate | undefined} */
  #previewed;
  #building = false;
  #order = 'Fewest splits';
  #search = '';
  #rowsShown = ROWS_A_PAGE;

  /** @param {import('./app.js').App} app */
  constructor(app) {
    this.app = app;
  }

  get builder() {
    return (this.#builder ??= new Builder(this.app.map, this.app.about.closed));
  }

  /** A subsector has no partition, so its parent stands in. */
  get marked() {
    const { tree, selected } = this.app;
    return selected > 0 && tree.isLeaf(selected) ? tree.parent[selected] : Math.max(selected, 0);
  }

  async refresh() {
    const { tree } = this.app;
    const node = this.marked;
    if (!Builder.isPresent || (this.#survey.tree === tree && this.#survey.node === node)) return;
    this.#survey = { tree, node, problem: '', mostSplits: 1, segs: [], candidates: null };
    const survey = this.#survey;
    this.#previewed = undefined;
    this.#rowsShown = ROWS_A_PAGE;
    this.#search = '';
    try {
      const { line, splits, left, right } = await this.builder.survey(stepsTo(tree, node));
      const candidates = new Map(
        Array.from(line, (each, i) => [
          each,
          { line: each, splits: splits[i], left: left[i], right: right[i] },
        ]),
      );
      survey.segs = tree.segsWithin(node).filter((seg) => candidates.has(tree.segs.line[seg]));
      survey.mostSplits = splits[splits.length - 1] || 1;
      survey.candidates = candidates;
    } catch (error) {
      const foreign = tree === this.app.firstTree && node > 0;
      survey.problem = foreign
        ? 'kerf cannot repeat a partition above this node, since it follows no linedef of its set. Pick higher up, or start from kerf’s own tree.'
        : `The builder failed. ${error}`;
    }
    this.app.changed();
  }

  /** @param {import('./picks.js').Picks} picks @param {string} path To select afterwards. */
  async #rebuild(picks, path) {
    if (this.#building) return;
    this.#building = true;
    this.app.redraw('panel');
    try {
      this.app.adopt(await this.builder.build(picks), picks, path);
    } catch (error) {
      this.#survey.problem = `The builder failed. ${error}`;
    }
    this.#building = false;
    this.app.changed();
  }

  /** @param {Candidate} candidate */
  #pick({ line }) {
    const steps = stepsTo(this.app.tree, this.marked);
    this.#rebuild(withPick(this.app.picks, steps, line), pathOf(steps));
  }

  /** @param {number} item */
  colour(item) {
    return this.app.tint(item);
  }

  /** @param {number} leaf */
  floorColour(leaf) {
    const { tree, theme } = this.app;
    return tree.leaves(this.marked) < MOST_LABELLED ? this.app.tint(leaf) : theme.colours.floor;
  }

  /** @param {number} item */
  branchColour(item) {
    return this.app.tint(item, true);
  }

  /** @param {number} splits */
  #priceOf(splits) {
    return this.app.theme.ramp(
      'price',
      Math.round(16 * Math.sqrt(splits / this.#survey.mostSplits)) / 16,
    );
  }

  /** @param {Pen} pen */
  drawPicture(pen) {
    const { tree } = this.app;
    const { segs, candidates } = this.#survey;
    const { x1, y1, x2, y2, line } = tree.segs;
    const splitsOf = (/** @type {number} */ seg) => candidates?.get(line[seg])?.splits ?? 0;
    const seen = segs.filter((seg) => pen.sees(x1[seg], y1[seg], x2[seg], y2[seg]));
    pen.veil(tree.region(this.marked));
    const width = seen.length < 4 * MOST_LABELLED ? 4 : seen.length < 3000 ? 2 : 1;
    const colours = seen.map((seg) => this.#priceOf(splitsOf(seg)));
    seen.forEach((seg, i) => {
      pen.trace(tree.seg(seg));
      if (colours[i + 1] !== colours[i]) pen.paint({ stroke: colours[i], width });
    });
    const labelled = new Set();
    for (const seg of seen.length < MOST_LABELLED ? seen : []) {
      const [from, to] = endsOf(tree.seg(seg));
      const look = {
        ink: pen.colours.ink,
        fill: pen.colours.card,
        stroke: this.#priceOf(splitsOf(seg)),
      };
      if (labelled.has(line[seg]) || Math.hypot(to.x - from.x, to.y - from.y) * pen.scale < 26)
        continue;
      labelled.add(line[seg]);
      pen.label(String(splitsOf(seg)), [between(from, to, 0.5)], look);
    }
  }

  /** @param {Pen} pen */
  drawMarks(pen) {
    const { tree, hovered } = this.app;
    const node = this.marked;
    if (hovered >= 0 || tree.isLeaf(node)) return;
    if (!this.#previewed) {
      drawDivision(pen, tree.region(node), tree.partition(node), pen.colours.accent);
      for (const place of tree.splitPlaces(node)) pen.splitMark(place);
      return;
    }
    const linedef = this.app.linedef(this.#previewed.line);
    const partition = rayAlong(linedef);
    const slack = ON_PARTITION * Math.hypot(partition.dx, partition.dy);
    drawDivision(pen, tree.region(node), partition, pen.colours.ink);
    pen.shape(endsOf(linedef), { stroke: pen.colours.ink, width: 6 });
    for (const line of new Set(tree.segsWithin(node).map((seg) => tree.segs.line[seg]))) {
      const [from, to] = endsOf(this.app.linedef(line));
      const [a, b] = [leftness(partition, from), leftness(partition, to)];
      if (Math.min(a, b) >= -slack || Math.max(a, b) <= slack) continue;
      const place = between(from, to, a / (a - b));
      if (tree.holds(node, tree.locate(place))) pen.splitMark(place);
    }
  }

  /** @param {Point} place @param {number} pixel Its size in map units. */
  #candidateAt(place, pixel) {
    const { tree } = this.app;
    let [nearest, least] = [-1, PICK_REACH * pixel];
    for (const seg of this.#survey.segs) {
      const away = distanceToLine(place, tree.seg(seg));
      if (away < least) [nearest, least] = [tree.segs.line[seg], away];
    }
    return this.#survey.candidates?.get(nearest);
  }

  /** @param {Point | null} place @param {number} pixel */
  point(place, pixel) {
    this.#previewed = place ? this.#candidateAt(place, pixel) : undefined;
    if (!this.#previewed) return '';
    const { line, splits, left, right } = this.#previewed;
    return `linedef ${line}: ${counted(splits, 'split')}; ${counted(left, 'seg')} left, ${grouped(right)} right`;
  }

  /** @param {Point} place @param {number} pixel */
  click(place, pixel) {
    const { tree } = this.app;
    const candidate = this.#candidateAt(place, pixel);
    const leaf = tree.locate(place);
    if (candidate) this.#pick(candidate);
    // A click beside the node's region selects the largest subtree there that lacks the node.
    else if (!tree.holds(this.marked, leaf))
      this.app.select(tree.lineage(leaf).find((item) => !tree.holds(item, this.marked)) ?? 0);
  }

  /** @param {Candidate} candidate */
  #candidateRow(candidate) {
    const { line, splits, left, right } = candidate;
    const preview = (/** @type {boolean} */ on) => {
      this.#previewed = on ? candidate : undefined;
      this.app.redraw('marks');
    };
    const made = row(
      {
        press: () => this.#pick(candidate),
        preview,
        current: line === this.app.tree.items.line[this.marked],
      },
      text('span', String(line)),
      make(
        'b',
        { style: `border-left: 4px solid ${this.#priceOf(splits)}; padding-left: 6px` },
        grouped(splits),
      ),
      bar([left / (left + right), 'var(--left)'], [right / (left + right), 'var(--right)']),
      text('span.soft', `${grouped(left)} : ${grouped(right)}`),
    );
    made.ariaLabel = `Pick linedef ${line}: ${counted(splits, 'split')}, ${counted(left, 'seg')} left and ${right} right`;
    return made;
  }

  /** @param {Candidate[]} candidates */
  #table(candidates) {
    const found = candidates
      .filter(({ line }) => String(line).startsWith(this.#search))
      .sort(ORDERS[this.#order]);
    const heading = text(
      'div',
      ...['Linedef', 'Splits', 'Segs', 'left : right'].map((name) => text('span', name)),
    );
    const more = () => {
      this.#rowsShown *= 4;
      this.app.redraw('panel');
    };
    return [
      list('48px 44px 1fr 104px', [
        heading,
        ...found.slice(0, this.#rowsShown).map((each) => this.#candidateRow(each)),
      ]),
      found.length > this.#rowsShown &&
        text('div.buttons', action(`Show more of the ${grouped(found.length)}`, more)),
    ];
  }

  /** @param {Candidate[]} candidates */
  #choices(candidates) {
    if (candidates.length === 0) return [text('p', 'No line divides this set: it is convex.')];
    const table = make('div', { id: 'candidates' }, ...this.#table(candidates));
    const sortButton = (/** @type {string} */ name) => {
      const onclick = () => {
        this.#order = name;
        this.app.redraw('panel');
      };
      return make('button', { onclick, 'aria-pressed': name === this.#order }, name);
    };
    const oninput = (/** @type {{target: HTMLInputElement}} */ event) => {
      this.#search = event.target.value.trim();
      fill(table, this.#table(candidates));
    };
    const search = make('input', {
      type: 'search',
      value: this.#search,
      placeholder: 'Find a linedef',
      'aria-label': 'Find a linedef',
      oninput,
    });
    return [
      rampLegend('price', 'no splits', counted(this.#survey.mostSplits, 'split')),
      text('h3', counted(candidates.length, 'candidate')),
      candidates.length > 12 && text('div.buttons', ...Object.keys(ORDERS).map(sortButton), search),
      table,
    ];
  }

  panel() {
    const { tree, picks } = this.app;
    const { candidates, problem } = this.#survey;
    const node = this.marked;
    if (!Builder.isPresent)
      return [
        text('h2', 'Picking is not in this page'),
        text(
          'p.problem',
          'Picking needs kerf’s builder as WebAssembly, and the kerf that made this page was compiled without Emscripten. Install emscripten, build kerf again, and make the page again.',
        ),
        text('p', 'A picks file that you write yourself works all the same, with --picks.'),
      ];
    const path = pathOf(stepsTo(tree, node));
    return [
      text('h2', tree.isLeaf(node) ? 'Nothing to pick' : `${itemName(tree, node)}: pick its line`),
      !tree.isLeaf(node) &&
        text(
          'p',
          `At ${path || 'the root'}, now along ${linedefText(tree, node)}. `,
          text('b', 'Click a line'),
          ' here or on the map, and kerf builds the rest. Select any other node in the tree.',
        ),
      picks.has(path) &&
        text(
          'div.buttons',
          action('Leave this node to kerf', () => this.#rebuild(withoutPick(picks, path), path)),
        ),
      problem !== '' && text('p.problem', problem),
      problem !== '' &&
        text(
          'div.buttons',
          action('Start from kerf’s tree', () => this.#rebuild(picks, '')),
        ),
      this.#building
        ? text('p', 'Building…')
        : !candidates && !problem && text('p', 'Trying every line…'),
      ...(candidates ? this.#choices([...candidates.values()]) : []),
    ];
  }
}
