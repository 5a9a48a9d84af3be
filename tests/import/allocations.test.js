// The JSON parser and the image codecs allocate from the C library, so its calls fail in turn here.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import test from 'node:test';
import { addAccessor, addView, blankGlb, writeGlb } from '../gltf/files.js';
import { build, kerf, newPath, run } from '../support/command.js';
import { flatPng, tga } from './textures.js';

const SMALL_JPEG =
  '/9j/4AAQSkZJRgABAQAAAQABAAD/2wBDAAgGBgcGBQgHBwcJCQgKDBQNDAsLDBkSEw8UHRofHh0aHBwgJC4nICIsIxwc' +
  'KDcpLDAxNDQ0Hyc5PTgyPC4zNDL/2wBDAQkJCQwLDBgNDRgyIRwhMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIyMjIy' +
  'MjIyMjIyMjIyMjIyMjIyMjIyMjL/wAARCAACAAIDASIAAhEBAxEB/8QAFQABAQAAAAAAAAAAAAAAAAAAAAX/xAAXEAEB' +
  'AQEAAAAAAAAAAAAAAAAAAREx/8QAFAEBAAAAAAAAAAAAAAAAAAAAAf/EABQRAQAAAAAAAAAAAAAAAAAAAAD/2gAMAwEA' +
  'AhEDEQA/AJMkzkAIf//Z';
// Not a lossless one: libwebp 1.2 itself crashes if one small allocation of that decoder fails.
const LOSSY_WEBP = 'UklGRiYAAABXRUJQVlA4IBoAAAAwAQCdASoCAAIAAgA0JaQAA3AA/uloPPCAAA==';

function starve(words, failure = 0) {
  const env = {
    LD_LIBRARY_PATH: join(build, 'obj/tests/safety'),
    LD_PRELOAD: 'libfailing_malloc.so',
    FIRST_FAILURE: failure,
    LAST_FAILURE: failure,
  };
  const { status, signal, stderr } = run(join(build, 'kerf-scene'), words, { env });
  assert.equal(signal, null, `failing allocation ${failure}`);
  const [, messages, allocations] = /^([^]*?)(\d+) allocations/.exec(stderr);
  return { status, messages, allocations: Number(allocations) };
}

/** Each run gives the usual file and messages, or says that memory ran out. */
function failEachAllocation(input, ending) {
  const output = newPath(ending);
  const words = ['convert', input, '-o', output];
  const usual = starve(words);
  assert.doesNotMatch(usual.messages, /error|warning/);
  const expected = readFileSync(output);
  // Those before main() are the shared libraries' own.
  for (let failure = starve(['--help']).allocations + 1; failure <= usual.allocations; failure++) {
    rmSync(output, { force: true });
    const { status, messages } = starve(words, failure);
    const moment = `failing allocation ${failure}: ${messages}`;
    if (status === 0) {
      assert.equal(messages, usual.messages, moment);
      assert.ok(readFileSync(output).equals(expected), moment);
    } else {
      assert.match(messages, /^(kerf: notice: .*\n)*kerf: error: .*out of memory\n$/, moment);
      assert.deepEqual([status, existsSync(output)], [1, false], moment);
    }
  }
}

/** A triangle for each picture. The last is in a file of its own. */
function textured(...pictures) {
  const file = blankGlb({ nodes: [{ mesh: 0 }] });
  const attributes = { POSITION: addAccessor(file, 'VEC3', [0, 0, 0, 0, 0, 1, 1, 0, 0]) };
  const beside = newPath('image');
  writeFileSync(beside, pictures.pop());
  const inside = pictures.map((bytes) => ({ bufferView: addView(file, bytes) }));
  const images = [...inside, { uri: basename(beside) }];
  const material = (_, index) => ({ pbrMetallicRoughness: { baseColorTexture: { index } } });
  Object.assign(file.json, {
    images,
    textures: images.map((_, source) => ({ source })),
    materials: images.map(material),
    meshes: [{ primitives: images.map((_, material) => ({ attributes, material })) }],
  });
  return writeGlb(newPath('glb'), file);
}

const colorful = tga(20, 20, (x, y) => [x, y, 0]);

test('glTF to NIFF, with an image for each codec', () => {
  const [webp, jpeg] = [LOSSY_WEBP, SMALL_JPEG].map((text) => Buffer.from(text, 'base64'));
  failEachAllocation(textured(webp, jpeg, flatPng(4, 4), colorful), 'niff');
});

test('NIFF to glTF, and back through its extras', () => {
  const [niff, glb] = [newPath('niff'), newPath('glb')];
  kerf('scene', 'convert', textured(flatPng(4, 4), colorful), '-o', niff);
  kerf('scene', 'convert', niff, '-o', glb);
  failEachAllocation(niff, 'glb');
  failEachAllocation(glb, 'niff');
});

test('glTF 1.0, which Assimp reads, is not refused for its version when memory runs out', () => {
  const words = ['links', '/usr/share/assimp/models/glTF/BoxTextured-glTF/BoxTextured.gltf'];
  const { allocations } = starve(words);
  const runs = Array.from({ length: 40 }, (_, i) => starve(words, allocations - i));
  const errors = runs.filter(({ status }) => status !== 0);
  assert.ok(errors.length > 0);
  for (const { messages } of errors) assert.match(messages, /out of memory\n$/);
});
