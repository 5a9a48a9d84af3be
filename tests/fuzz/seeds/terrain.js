// Writes tiny terrain stores to OUT/store: planes and planets, whole and with voids.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { kerf } from '../../support/command.js';
import { asciiGrid, translate } from '../../terrain/files.js';

const out = join(process.argv[2], 'store');
mkdirSync(out, { recursive: true });
const build = (name, tiers, ...args) =>
  kerf('terrain', 'build', ...args, '--tiers', String(tiers), '-j', '1', '-o', join(out, name));

const hills = (column, row) => (column * column * 7 + row * 13 + column * row * 5) % 23;
const coast = (column, row) => (column + row < 9 ? -9999 : hills(column, row));
build('one-node', 1, asciiGrid('few.asc', hills, { width: 4, height: 3 }));
build('hills', 2, asciiGrid('hills.asc', hills, { width: 7, height: 6 }));
build('coast', 3, asciiGrid('coast.asc', coast, { width: 9, height: 9 }));

const place = { width: 4, height: 4, x: 170, y: -70, cell: 5 };
const island = translate(asciiGrid('island.asc', hills, place), 'a.tif', '-a_srs', 'EPSG:4326');
build('ball', 2, '--sphere');
build('island', 5, island, '--sphere', '--max-error', '1000');

// The least planet that kerf builds is slow to read; a square plane with a radius is a quick one.
const RADIUS_AT = 32;
const wrapped = readFileSync(join(out, 'coast'));
wrapped.writeDoubleLE(100, RADIUS_AT);
writeFileSync(join(out, 'wrapped-coast'), wrapped);
