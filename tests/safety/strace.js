// Listing the system calls of a run of kerf, and making one of them fail or be its last.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { kerfPath, newPath, run } from '../support/command.js';

/**
 * Runs kerf, and adds to the result the `calls` of its main thread as {name, number, text}, where
 * `number` counts those of one name. Each of `tamperings` is a call and an `effect` on it: a signal
 * that comes just before it, as "signal=KILL", or an error in its place, as "error=ENOSPC".
 */
export function trace(words, { only = 'all', tamperings = [] } = {}) {
  const log = newPath('log');
  const injections = tamperings.map(
    ({ name, number, effect }) => `--inject=${name}:${effect}:when=${number}`,
  );
  const options = ['-qq', '-y', '-o', log, `--trace=${only}`, '--signal=none', ...injections];
  const result = run('strace', [...options, kerfPath, ...words]);
  const counts = {};
  const calls = [...readFileSync(log, 'utf8').matchAll(/^(\w+)\(.*/gm)].map(([text, name]) => {
    counts[name] = (counts[name] ?? 0) + 1;
    return { name, number: counts[name], text };
  });
  assert.ok(calls.length > 0, `strace saw nothing: ${result.stderr}`);
  return { ...result, calls };
}
