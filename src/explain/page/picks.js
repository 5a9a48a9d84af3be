// The partitions that a person has chosen, and the file that keeps them.
import { LEFT } from './geometry.js';

/** @typedef {Map<string, number>} Picks Linedefs by path, with every ancestor. The root's is ''. */
/** @typedef {{line: number, side: number}} Step From a node to a child; the line may be -1. */

/**
 * The way to a node as kerf would build it. Another builder may run a partition against its
 * linedef, which swaps that node's sides.
 * @param {import('./tree.js').Tree} tree @param {number} node @returns {Step[]}
 */
export function stepsTo(tree, node) {
  const { line, against } = tree.items;
  const stepTo = (/** @type {number} */ item) => ({
    line: line[tree.parent[item]],
    side: tree.side(item) ^ against[tree.parent[item]],
  });
  return tree.lineage(node).slice(1).map(stepTo);
}

/** @param {Step[]} steps */
export const pathOf = (steps) => steps.map(({ side }) => (side === LEFT ? 'L' : 'R')).join('');

/** Without the pick at a path, and those below it. @param {Picks} picks @param {string} path */
export const withoutPick = (picks, path) =>
  new Map([...picks].filter(([other]) => !other.startsWith(path)));

/** @param {Picks} picks @param {Step[]} steps @param {number} line */
export function withPick(picks, steps, line) {
  const path = pathOf(steps);
  const result = withoutPick(picks, path);
  steps.forEach((step, depth) => {
    if (!result.has(path.slice(0, depth))) result.set(path.slice(0, depth), step.line);
  });
  return result.set(path, line);
}

/** @param {Picks} picks @param {string} mapName @param {(line: number) => import('./geometry.js').Box} linedef */
export function picksText(picks, mapName, linedef) {
  const rows = [...picks]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([path, line]) => {
      const { x1, y1, x2, y2 } = linedef(line);
      return [
        path || 'root',
        line,
        ...[x1, y1, x2, y2].map((value) => Number(value.toFixed(5))),
      ].join(' ');
    });
  return ['kerf-picks 1', `map ${mapName}`, ...rows, ''].join('\n');
}

/** @param {import('./tables.js').Table} table Each pick comes after its parent. @returns {Picks} */
export function picksOf({ line, left, right }) {
  const paths = [''];
  line.forEach((_, i) => {
    if (left[i] >= 0) paths[left[i]] = `${paths[i]}L`;
    if (right[i] >= 0) paths[right[i]] = `${paths[i]}R`;
  });
  return new Map(Array.from(line, (each, i) => [paths[i], each]));
}
