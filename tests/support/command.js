// Running the built `kerf` as a user would.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build, kerfPath, shared } from './paths.js';

export * from './paths.js';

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

let paths = 0;
let pathsFolder;

/** A scratch path that no other call gives, with this extension. */
export function newPath(extension) {
  pathsFolder ??= scratchFolder();
  return join(pathsFolder, `${paths++}.${extension}`);
}

export function run(program, args, options = {}) {
  const result = spawnSync(program, args, { encoding: 'utf8', maxBuffer: 1 << 30, ...options });
  if (result.error) throw result.error;
  assert.doesNotMatch(String(result.stderr), /Sanitizer|runtime error:/);
  return result;
}

function succeeded(result, args) {
  assert.equal(result.status, 0, `kerf ${args.join(' ')}\n${result.stderr}`);
  return result;
}

function failed(result, args, status, pattern) {
  assert.equal(result.status, status, `kerf ${args.join(' ')}\n${result.stderr}`);
  assert.match(result.stderr, /error/);
  assert.match(result.stderr, pattern);
  return result;
}

/** Runs kerf, which must succeed. */
export function kerf(...args) {
  return succeeded(run(kerfPath, args), args);
}

export function kerfJson(...args) {
  return JSON.parse(kerf(...args, '--json').stdout);
}

/** Runs kerf, which must exit with `status` and an error that matches `pattern`. */
export function kerfFails(status, pattern, ...args) {
  return failed(run(kerfPath, args), args, status, pattern);
}

/** Whether the build has sanitizers, which take more memory and time and their own allocator. */
export function isSanitized() {
  return /^KERF_SANITIZE:\w+=./m.test(readFileSync(join(build, 'CMakeCache.txt'), 'utf8'));
}

/** Runs `program` with its memory and CPU time capped, and fails if it reaches either cap. Each
 * thread's stack counts as 8 MB, so pass `-j` to a command that would take one a core. */
export function runCapped({ megabytes = 256, seconds = 10, ...options }, program, args) {
  const env = { ...(options.env ?? process.env) };
  let caps = [`--cpu=${seconds}`, `--data=${megabytes * 2 ** 20}`];
  if (isSanitized()) {
    // Shadow memory reserves terabytes, so the sanitizer has to watch what is resident instead.
    caps = [`--cpu=${10 * seconds}`];
    const room = `hard_rss_limit_mb=${3 * megabytes + 512}:max_allocation_size_mb=${megabytes}`;
    env.ASAN_OPTIONS = `${env.ASAN_OPTIONS ?? ''}:quarantine_size_mb=32:${room}`;
  }
  const result = run('prlimit', [...caps, '--core=0', program, ...args], { ...options, env });
  const cause = `${args.join(' ')}, within ${megabytes} MB and ${seconds} s\n${result.stderr}`;
  assert.equal(result.signal, null, cause);
  assert.doesNotMatch(String(result.stderr), /out of memory|bad_alloc/i, cause);
  return result;
}

/** kerf() and kerfFails() under the caps of runCapped(): `capped({ seconds: 2 }).kerf(...)`. */
export function capped(caps = {}) {
  const start = (args) => runCapped(caps, kerfPath, args);
  return {
    kerf: (...args) => succeeded(start(args), args),
    kerfFails: (status, pattern, ...args) => failed(start(args), args, status, pattern),
  };
}
