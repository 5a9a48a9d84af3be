// Facts of what the commands give back: exit codes, kinds of output, and JSON fields.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { kerfPath, newPath, run } from '../support/command.js';
import { sampleRoom } from '../support/samples.js';
import { ZDBSP } from './flags.js';
import { listRuns } from './runs.js';

/** [path, type] of `value` and of all in it, with paths as jq writes them. Programs branch on kinds
 * and formats, so those words are facts too. */
function fieldsOf(value, path = '') {
  const type = Array.isArray(value) ? 'array' : value === null ? 'null' : typeof value;
  const step = (key) => (type === 'array' ? `${path}[]` : `${path}.${key}`);
  const members = ['array', 'object'].includes(type) ? Object.entries(value) : [];
  const isWord = type === 'string' && /\.(kind|format|variant)$/.test(path);
  const word = isWord ? [[`${path} "${value}"`, 'given']] : [];
  return [
    [path || '.', type],
    ...word,
    ...members.flatMap(([key, item]) => fieldsOf(item, step(key))),
  ];
}

/** [subject, value] pairs. */
export function factsOfRun(program, outcome, [command, ...words]) {
  const start = command === ZDBSP.name ? [] : command.split(' ').slice(1);
  const { status, stdout, stderr } = run(program, [...start, ...words]);
  const fields = words.includes('--json') && stdout ? fieldsOf(JSON.parse(stdout)) : [];
  const endings = /must end in (.*), and /.exec(stderr)?.[1].split(/, | or /) ?? [];
  return [
    ...endings.map((ending) => [`${command} output ${ending}`, 'written']),
    [`${command} exits ${outcome}`, String(status)],
    ...fields.map(([path, type]) => [`${command} JSON ${path}`, type]),
  ];
}

/** The input is a pipe, so the signal is sure to come after the start and before the end. */
async function exitCodeWhenInterrupted() {
  const pipe = newPath('wad');
  assert.equal(run('mkfifo', [pipe]).status, 0);
  const child = spawn(kerfPath, ['nodes', pipe, '-o', newPath('wad')], { stdio: 'ignore' });
  const exit = once(child, 'exit');
  const input = await open(pipe, 'w');
  child.kill('SIGINT');
  await input.writeFile(readFileSync(sampleRoom()));
  await input.close();
  return String((await exit)[0]);
}

export async function resultFacts() {
  const pairs = Object.entries(listRuns()).flatMap(([outcome, runs]) =>
    runs.flatMap((line) => factsOfRun(kerfPath, outcome, line)),
  );
  pairs.push(['kerf nodes exits when interrupted', await exitCodeWhenInterrupted()]);
  const facts = new Map(pairs.sort(([a], [b]) => (a < b ? -1 : Number(a > b))));
  for (const [subject, value] of pairs)
    assert.equal(facts.get(subject), value, `${subject} varies`);
  return facts;
}
