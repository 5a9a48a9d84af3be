// Other builders' nodes, and agreement with the judge in ../shared.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import test from 'node:test';
import { needsShared, newPath, run, shared } from '../support/command.js';
import { lumpsByName, makeMap, saveLumps } from '../support/maps.js';
import { check, kinds } from './maps.js';

function buildWith(program, options, source) {
  const out = newPath('wad');
  assert.equal(run(program, [...options.split(' '), source, '-o', out]).status, 0);
  return out;
}

const source = makeMap('doom', { lines: 600, seed: 2 });
const sides = lumpsByName(source).SIDEDEFS.length / 30;

test("ZDBSP's and glBSP's formats are told apart and read", () => {
  const withNodes = buildWith('zdbsp', '-R', source);
  for (const [program, options, formats] of [
    ['zdbsp', '-R', ['vanilla']],
    ['zdbsp', '-R -X', ['XNOD']],
    ['zdbsp', '-R -Z', ['ZNOD']],
    ['zdbsp', '-R -g', ['vanilla', 'GL V2']],
    ['zdbsp', '-R -g -X', ['XNOD', 'XGLN']],
    ['zdbsp', '-R -x -z', ['ZGLN']],
    ['glbsp', '-normal -v1', ['vanilla', 'GL V1']],
    ['glbsp', '-normal -v2', ['vanilla', 'GL V2']],
    ['glbsp', '-normal -v3', ['vanilla', 'GL V3']],
    ['glbsp', '-v5', ['vanilla', 'GL V5']],
  ]) {
    const { trees, faults } = check(buildWith(program, options, withNodes));
    assert.deepEqual(
      trees.map(({ variant }) => variant),
      formats,
    );
    for (const { segs, splits } of trees)
      assert.equal(segs - splits, sides, `${program} ${options}`);
    const serious = kinds(faults).filter((kind) => kind !== 'unlisted' && kind !== 'open');
    assert.deepEqual(serious, [], `${program} ${options}`);
  }
});

const hasNumpy = !needsShared.skip && run('/usr/bin/python3', ['-c', 'import numpy']).status === 0;
const needsJudge = { skip: needsShared.skip || (!hasNumpy && 'the judge needs python3-numpy') };

test('damaged trees get the same counts as from the judge', needsJudge, () => {
  const EXACT = ['uncovered', 'concave', 'stray', 'boxes', 'open'];
  let seed = 1;
  const random = (bound) => (seed = (seed * 48271) % 0x7fffffff) % bound;
  const seen = new Set();
  for (const [options, lumpNames] of [
    ['-R', ['NODES', 'NODES', 'SEGS', 'SSECTORS']],
    ['-R -x -X', ['SSECTORS']],
  ]) {
    const sound = buildWith('zdbsp', options, source);
    for (let trial = 0; trial < 16; trial++) {
      const lumps = lumpsByName(sound);
      const lump = lumps[lumpNames[trial % lumpNames.length]];
      const at = 2 * random(lump.length >> 1);
      lump.writeUInt16LE((lump.readUInt16LE(at) + [1, -3, 40, -200][random(4)]) & 0xffff, at);
      const path = saveLumps(lumps);
      const judged = JSON.parse(run(join(shared, 'tools/judge.py'), [path, '--json']).stdout).total;
      const { faults, warnings, segs, splits, subsectors } = check(path);
      const count = (kind) => faults.filter((fault) => fault.kind === kind).length;
      assert.deepEqual([segs, splits, subsectors], [judged.segs, judged.splits, judged.leaves]);
      for (const kind of EXACT) assert.equal(count(kind), judged[kind], `${kind} at byte ${at}`);
      for (const kind of ['broken', 'misplaced', 'unlisted'])
        assert.ok(!judged[kind] || kinds([...faults, ...warnings]).includes(kind), kind);
      kinds(faults).forEach((kind) => seen.add(kind));
    }
  }
  assert.ok(seen.size >= 5, [...seen].join());
});
