// What kerf writes, as Khronos's validator and three.js see it.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { empty, everything } from '../niff/samples.js';
import { kerf, scratchFolder } from '../support/command.js';
import * as files from './files.js';

const folder = scratchFolder();
const at = (name) => join(folder, name);

test('random scenes are valid, and three.js poses them as kerf does', async () => {
  const times = [0, 1, 2, 5, 7, 11, 13, 17, 23, 24].map((tick) => tick / 60);
  for (let seed = 0; seed < 16; seed++) {
    const source = files.makeRandomScene(seed, at('random.niff'));
    kerf('scene', 'convert', source, '-o', at('random.glb'));
    await files.assertValid(at('random.glb'));
    const theirs = await files.threePoses(files.readGlb(at('random.glb')), times);
    files.kerfPoses(source, times).forEach((ours, i) => {
      files.assertSameTriangles(theirs[i], ours, 1e-3, `seed ${seed} at ${times[i]}`);
    });
  }
});

test('files with every kind of record are valid, and come back byte for byte', async () => {
  const samples = [1, 2].flatMap((major) => [
    empty(major),
    everything(major),
    everything(major, 7),
  ]);
  for (const { bytes } of samples) {
    writeFileSync(at('every.niff'), bytes);
    for (const name of ['every.glb', 'every.gltf']) {
      kerf('scene', 'convert', at('every.niff'), '-o', at(name));
      await files.assertValid(at(name));
      kerf('scene', 'convert', at(name), '-o', at('back.niff'));
      assert.ok(readFileSync(at('back.niff')).equals(readFileSync(at('every.niff'))));
    }
    kerf('scene', 'convert', at('every.niff'), '-o', at('same.niff'));
    assert.ok(readFileSync(at('same.niff')).equals(readFileSync(at('every.niff'))));
  }
});

test('what glTF has no place for is reported, as kept or as dropped', () => {
  writeFileSync(at('every.niff'), everything(2).bytes);
  const kept = kerf('scene', 'convert', at('every.niff'), '-o', at('every.glb')).stderr;
  for (const word of ['Colls', 'fog', 'billboards', 'IK', 'texture animation', 'Switches'])
    assert.match(kept, new RegExp(`kept only in extras.*${word}`));
  assert.match(kept, /morph by angle/);
  const plain = kerf('scene', 'convert', at('every.niff'), '-o', at('plain.glb'), '--no-extras');
  assert.match(plain.stderr, /dropped.*Colls/);
  assert.doesNotMatch(JSON.stringify(files.readGlb(at('plain.glb')).json), /"niff"/);
});

test('only the nearest level of detail is in the scene, and the others come back', () => {
  writeFileSync(at('levels.niff'), everything(1).bytes);
  kerf('scene', 'convert', at('levels.niff'), '-o', at('levels.glb'), '--no-extras');
  const { json } = files.readGlb(at('levels.glb'));
  const nearest = json.nodes.find((node) => node.extensions?.MSFT_lod);
  const [farther] = nearest.extensions.MSFT_lod.ids;
  assert.deepEqual(nearest.extras.lod_distances, [50, 0]);
  assert.ok(!json.scenes[0].nodes.includes(farther));
  assert.ok(!json.nodes.some((node) => node.children?.includes(farther)));
  assert.match(kerf('scene', 'links', at('levels.glb')).stdout, /2 levels of detail/);
});

test('names stay text', () => {
  writeFileSync(at('names.niff'), everything(2).bytes);
  kerf('scene', 'convert', at('names.niff'), '-o', at('names.gltf'));
  const names = JSON.parse(readFileSync(at('names.gltf'))).nodes.map(({ name }) => name);
  assert.ok(names.includes('arm<&>"\\'));
});
