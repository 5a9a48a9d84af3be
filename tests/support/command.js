// Running the built `kerf` as a user would.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const build = process.env.KERF_BUILD ?? join(root, 'build');
export const kerfPath = join(build, 'kerf');
export const shared = process.env.KERF_SHARED ?? join(root, '..', 'shared');

/** Test options that skip, with a reason, where the folder of real data is absent. */
export const needsShared = { skip: existsSync(shared) ? false : 'needs ../shared' };

/** Ends a test file, as skipped, where the folder of real data is absent. */
export function skipFileWithoutShared() {
  if (!needsShared.skip) return;
  console.log(`skipped: ${needsShared.skip}`);
  process.exit(77);
}

let scratchRoot;

/** A new folder that is removed when the process ends. */
export function scratchFolder() {
  if (!scratchRoot) {
    scratchRoot = mkdtempSync(join(tmpdir(), 'kerf-test-'));
    process.on('exit', () => rmSync(scratchRoot, { recursive: true, force: true }));
  }
  return mkdtempSync(join(scratchRoot, 'folder-'));
}

export function run(program, args, options = {}) {
  const result = spawnSync(program, args, { encoding: 'utf8', maxBuffer: 1 << 30, ...options });
  if (result.error) throw result.error;
  assert.doesNotMatch(String(result.stderr), /Sanitizer|runtime error:/);
  return result;
}

/** Runs kerf, which must succeed. */
export function kerf(...args) {
  const result = run(kerfPath, args);
  assert.equal(result.status, 0, `kerf ${args.join(' ')}\n${result.stderr}`);
  return result;
}

export function kerfJson(...args) {
  return JSON.parse(kerf(...args, '--json').stdout);
}

/** Runs kerf, which must exit with `status` and an error that matches `pattern`. */
export function kerfFails(status, pattern, ...args) {
  const result = run(kerfPath, args);
  assert.equal(result.status, status, `kerf ${args.join(' ')}\n${result.stderr}`);
  assert.match(result.stderr, /error/);
  assert.match(result.stderr, pattern);
  return result;
}
