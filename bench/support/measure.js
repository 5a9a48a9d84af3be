// Timing programs beside each other, and printing the result as a Markdown table.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from '../../tests/support/paths.js';

export * from '../../tests/support/paths.js';

export const scratch = join(build, 'bench');
mkdirSync(scratch, { recursive: true });

/**
 * Runs a command to its end and returns its standard output.
 * @param {string[]} command
 * @param {import('node:child_process').StdioOptions} stdio
 * @returns {string}
 */
export function output(command, stdio = 'pipe') {
  const options = { encoding: /** @type {const} */ ('utf8'), maxBuffer: 1 << 30, stdio };
  const result = spawnSync(command[0], command.slice(1), options);
  if (result.status !== 0)
    throw new Error(`${command.join(' ')} failed: ${result.error ?? result.stderr}`);
  return result.stdout;
}

/**
 * The least whole-process wall time of each command, in seconds. The commands take turns, so that
 * a busy spell on the machine touches all alike.
 * @param {string[][]} commands
 * @param {number} rounds
 * @returns {number[]}
 */
export function race(commands, rounds) {
  const best = commands.map(() => Infinity);
  for (let round = 0; round < rounds; round++) {
    commands.forEach((command, i) => {
      const seconds = output([join(build, 'stopwatch'), ...command]).split(' ')[0];
      best[i] = Math.min(best[i], Number(seconds));
    });
  }
  return best;
}

/**
 * A command's peak resident memory, in megabytes.
 * @param {string[]} command
 * @returns {number}
 */
export function peakMegabytes(command) {
  return Number(output([join(build, 'stopwatch'), ...command]).split(' ')[1]) / 1e6;
}

/**
 * @param {string} program
 * @returns {boolean}
 */
export function isOnPath(program) {
  return spawnSync('sh', ['-c', 'command -v "$0"', program]).status === 0;
}

/** @returns {string} */
export function cpuName() {
  return /model name\s*: (.*)/.exec(readFileSync('/proc/cpuinfo', 'utf8'))?.[1] ?? 'unknown CPU';
}

/**
 * @param {string} title
 * @param {(string | number)[][]} rows The first holds the headings.
 */
export function printTable(title, rows) {
  const cells = rows.map((row) => row.map((cell) => cell.toLocaleString('en-US')));
  const widths = cells[0].map((_, i) => Math.max(...cells.map((row) => (row[i] ?? '').length)));
  const rule = widths.map((width) => '-'.repeat(width));
  console.log(`\n${title}\n`);
  for (const row of [cells[0], rule, ...cells.slice(1)])
    console.log(`| ${widths.map((width, i) => (row[i] ?? '').padEnd(width)).join(' | ')} |`);
}
