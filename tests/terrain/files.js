// Elevation files for the commands' tests, and the meshes that come back.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { kerf, run, scratchFolder } from '../support/command.js';

export const folder = scratchFolder();

export function write(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

/** An ESRI ASCII grid of `heightAt(column, row)`, whose lower left corner is at (x, y). */
export function asciiGrid(name, heightAt, place = {}) {
  const { width = 21, height = 11, x = 500000, y = 4000000, cell = 10, anchor = 'corner' } = place;
  const rows = Array.from({ length: height }, (_, row) =>
    Array.from({ length: width }, (_, column) => heightAt(column, row)).join(' '),
  );
  const header = [`ncols ${width}`, `nrows ${height}`, `xll${anchor} ${x}`, `yll${anchor} ${y}`];
  return write(name, [...header, `cellsize ${cell}`, 'NODATA_value -9999', ...rows, ''].join('\n'));
}

export function translate(source, name, ...options) {
  const quiet = ['-q', '--config', 'GDAL_PAM_ENABLED', 'NO'];
  const result = run('gdal_translate', [...quiet, ...options, source, join(folder, name)]);
  assert.equal(result.status, 0, result.stderr);
  return join(folder, name);
}

export function readObj(path) {
  const lines = readFileSync(path, 'utf8').split('\n');
  const numbers = (kind) =>
    lines
      .filter((line) => line.startsWith(kind))
      .map((line) => line.slice(2).split(' ').map(Number));
  const vertices = numbers('v ');
  const extreme = (pick) =>
    [0, 1, 2].map((k) => vertices.reduce((most, v) => pick(most, v[k]), vertices[0]?.[k]));
  return { vertices, faces: numbers('f '), min: extreme(Math.min), max: extreme(Math.max) };
}

/** The mesh that `kerf terrain mesh` makes with no error, and what it said. */
export function exactMesh(...args) {
  const output = join(folder, 'exact.obj');
  const { stderr } = kerf('terrain', 'mesh', ...args, '--max-error', '0', '-o', output);
  return { ...readObj(output), stderr };
}

/** What `kerf terrain select` gives as an OBJ, for a camera at `eye` that looks at the origin. */
export function selectedMesh(store, eye, ...options) {
  const output = join(folder, 'selected.obj');
  kerf('terrain', 'select', store, '--eye', String(eye), '--at', '0,0,0', '-o', output, ...options);
  return readObj(output);
}

export function assertNear(actual, expected, tolerance) {
  const [given, wanted] = [[actual].flat(), [expected].flat()];
  const near = wanted.every((value, k) => Math.abs(given[k] - value) <= tolerance);
  assert.ok(near, `${given} is not within ${tolerance} of ${wanted}`);
}

/** Every edge, told by the positions of its ends, is in two triangles, once each way. */
export function assertWatertight(triangles) {
  const edges = new Set();
  for (const corners of triangles)
    for (let k = 0; k < 3; k++) edges.add(`${corners[k]}|${corners[(k + 1) % 3]}`);
  assert.equal(edges.size, 3 * triangles.length);
  for (const edge of edges) assert.ok(edges.has(edge.split('|').reverse().join('|')), edge);
}

export function objTriangles({ vertices, faces }) {
  return faces.map((face) => face.map((index) => vertices[index - 1]));
}

export function stlTriangles(path) {
  const bytes = readFileSync(path);
  assert.equal(bytes.length, 84 + 50 * bytes.readUInt32LE(80));
  return Array.from({ length: bytes.readUInt32LE(80) }, (_, i) =>
    [1, 2, 3].map((corner) =>
      [0, 4, 8].map((k) => bytes.readFloatLE(84 + 50 * i + 12 * corner + k)),
    ),
  );
}
