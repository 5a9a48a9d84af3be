// Small generated stand-ins for the files that the manual's commands name.
import assert from 'node:assert/strict';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { kerf, newPath, root, run, scratchFolder } from '../support/command.js';
import { built, lumpsByName, makeMap, saveLumps } from '../support/maps.js';
import { readLumps, writeLumps } from '../support/wad.js';

function once(make) {
  let made;
  return () => (made ??= make());
}

function fileOf(content) {
  const path = newPath('sample');
  writeFileSync(path, content);
  return path;
}

/** What `kerf WORDS -o` writes. */
function madeByKerf(extension, ...words) {
  const path = newPath(extension);
  kerf(...words, '-o', path);
  return path;
}

const castle = once(() => {
  const path = newPath('wad');
  const maps = ['MAP01', 'MAP07'].map((name, i) => {
    const [marker, ...rest] = readLumps(makeMap('doom', { lines: 200, seed: i + 1 }));
    return [{ ...marker, name }, ...rest];
  });
  writeLumps(path, maps.flat());
  return built(path);
});

/** The I-shaped room, with a corner moved after its nodes were built. */
function editedRoom() {
  const lumps = lumpsByName(built(join(root, 'examples/room.wad')));
  lumps.VERTEXES.writeInt16LE(lumps.VERTEXES.readInt16LE(2) + 64, 2);
  return saveLumps(lumps);
}

/** Hills from 1,200 to 2,400 m in a GeoTIFF, between the given west, north, east and south. */
function grid(srs, corners, columns = 65, rows = 65) {
  const heightAt = (x, y) => Math.round(1800 + 600 * Math.sin(x / 9) * Math.cos(y / 7));
  const lines = Array.from({ length: rows }, (_, y) =>
    Array.from({ length: columns }, (_, x) => heightAt(x, y)).join(' '),
  );
  const header = `ncols ${columns}\nnrows ${rows}\nxllcorner 0\nyllcorner 0\ncellsize 1\n`;
  const path = newPath('tif');
  const place = ['-a_srs', srs, '-a_ullr', ...corners.map(String)];
  const result = run('gdal_translate', ['-q', ...place, fileOf(header + lines.join('\n')), path]);
  assert.equal(result.status, 0, result.stderr);
  return path;
}

const projected = once(() => grid('EPSG:32610', [560000, 5120000, 566500, 5113500]));
const globe = once(() => grid('EPSG:4326', [-180, 90, 180, -90], 72, 36));
// GDAL goes by content, so this can stand for an SRTM tile, which has 1.4 million samples.
const degree = once(() => grid('EPSG:4326', [1, 43, 2, 42]));
const flatStore = once(() => madeByKerf('kerf', 'terrain', 'build', projected()));
const niff = once(() => madeByKerf('niff', 'scene', 'example'));
const glb = once(() => madeByKerf('glb', 'scene', 'example'));

/** The names of a sample, and what gives the path of its content. */
const SAMPLES = [
  ['castle.wad', castle],
  ['edited.wad', editedRoom],
  ['freedoom2.wad', () => '/usr/share/games/doom/freedoom2.wad'],
  ['map07.picks', () => fileOf('kerf-picks 1\nmap MAP07\nroot 26\n')],
  ['effects.rej', () => fileOf('LENGTH 20\n')],
  ['alps.tif st_helens.tif lidar.tif', projected],
  ['etopo5.tif', globe],
  ['srtm/N42E001.hgt world/N42E001.tif', degree],
  ['N42E001.hgt.gz', () => fileOf(gzipSync(readFileSync(degree())))],
  ['alps.kerf helens.kerf hills.kerf', flatStore],
  ['earth.kerf', once(() => madeByKerf('kerf', 'terrain', 'build', globe(), '--sphere'))],
  ['sphere.kerf', once(() => madeByKerf('kerf', 'terrain', 'build', '--sphere', '--tiers', '3'))],
  ['old.niff robot.niff sphere.niff', niff],
  ['robot.glb level.glb', glb],
];

/** A new folder with examples/, and with each sample that `text` names or whose folder it names. */
export function folderFor(text) {
  const folder = scratchFolder();
  cpSync(join(root, 'examples'), join(folder, 'examples'), { recursive: true });
  const words = text.split(/[\s<>"']+/).map((word) => word.split('/')[0]);
  for (const [names, make] of SAMPLES) {
    for (const name of names.split(' '))
      if (words.includes(name.split('/')[0])) cpSync(make(), join(folder, name));
  }
  return folder;
}
