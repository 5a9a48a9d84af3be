// Files that kerf once wrote, one for each version of extras.niff. They are never changed.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { kerf, newPath, root } from '../support/command.js';
import { readGlb } from './files.js';

/** By version, the SHA-256 of the NIFF file that it was made from, which has every kind of node. */
const SOURCES = { 1: 'e2d70617eddad9aa96665b8614585944e4efa4f7699366a4b5c08afc949070ce' };

const fixture = (version) => join(root, 'tests/gltf/fixtures', `everything-${version}.glb`);
const versionOf = (path) =>
  Buffer.from(readGlb(path).json.scenes[0].extras.niff, 'base64').readUInt32LE(0);

for (const [version, digest] of Object.entries(SOURCES)) {
  test(`extras of version ${version} give back every byte`, () => {
    assert.equal(versionOf(fixture(version)), Number(version));
    const niff = newPath('niff');
    assert.doesNotMatch(kerf('scene', 'convert', fixture(version), '-o', niff).stderr, /warning/);
    assert.equal(createHash('sha256').update(readFileSync(niff)).digest('hex'), digest);
  });
}

test('the version that kerf writes has a fixture', () => {
  const glb = newPath('glb');
  kerf('scene', 'example', '-o', glb);
  assert.ok(versionOf(glb) in SOURCES);
});
