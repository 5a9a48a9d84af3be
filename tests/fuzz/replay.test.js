// Runs every fuzz target once over its seeds, and over the inputs that once showed a bug.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import test from 'node:test';
import { build, root, run, runCapped, scratchFolder } from '../support/command.js';

const here = join(root, 'tests', 'fuzz');
const filesIn = (folder) =>
  existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];

const isTarget = (path) =>
  path.endsWith('.c') && /^int LLVMFuzzerTestOneInput/m.test(readFileSync(path, 'utf8'));
const targets = filesIn(here)
  .filter(isTarget)
  .map((path) => basename(path, '.c'));

const seeds = scratchFolder();
for (const script of filesIn(join(here, 'seeds'))) {
  const { status, stderr } = run(process.execPath, [script, seeds]);
  assert.equal(status, 0, `${script}\n${stderr}`);
}

function replay(target, inputs) {
  const caps = { megabytes: 512, seconds: 30 };
  const { status, stderr } = runCapped(caps, join(build, 'fuzz', target), inputs);
  assert.equal(status, 0, stderr);
}

test('all seeds and findings belong to a target', () => {
  for (const folder of [...filesIn(seeds), ...filesIn(join(here, 'findings'))])
    assert.ok(targets.includes(basename(folder)), folder);
});

for (const target of targets) {
  test(`${target} keeps its promises on its seeds`, () => {
    const inputs = filesIn(join(seeds, target));
    assert.ok(inputs.length > 0, 'it has no seeds');
    replay(target, inputs);
  });
  for (const finding of filesIn(join(here, 'findings', target)))
    test(`${target}: ${basename(finding)}`, () => replay(target, [finding]));
}
