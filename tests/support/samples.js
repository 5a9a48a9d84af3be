// One small input of each kind, for the tests that go through every command. Each is made once.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { kerf, newPath, root } from './command.js';
import { built, makeMap } from './maps.js';

function once(make) {
  let made;
  return () => (made ??= make());
}

export const sampleRoom = once(() => makeMap());
export const sampleBuiltRoom = once(() => built(sampleRoom()));
export const sampleStore = () => join(root, 'tests/terrain/fixtures/plane-1.kerf');

export const sampleScene = once(() => {
  const path = newPath('niff');
  kerf('scene', 'example', '-o', path);
  return path;
});

/** With a place on the globe. */
export const sampleHills = once(() => {
  const size = 9;
  const path = newPath('asc');
  const steps = [...Array(size).keys()];
  const height = (x, y) => Math.round(900 + 300 * Math.sin(x / 3) * Math.cos(y / 5));
  const rows = steps.map((y) => steps.map((x) => height(x, y)).join(' '));
  const header = [`ncols ${size}`, `nrows ${size}`, 'xllcorner 7', 'yllcorner 46', 'cellsize 0.01'];
  writeFileSync(path, [...header, ...rows, ''].join('\n'));
  writeFileSync(
    path.replace(/asc$/, 'prj'),
    'GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137,298.257223563]],' +
      'PRIMEM["Greenwich",0],UNIT["Degree",0.0174532925199433]]',
  );
  return path;
});
