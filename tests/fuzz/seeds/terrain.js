// Writes tiny terrain stores to OUT/store: planes and planets, whole and with voids.
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { kerf, root } from '../../support/command.js';
import { asciiGrid } from '../../terrain/files.js';

const out = join(process.argv[2], 'store');
mkdirSync(out, { recursive: true });
const build = (name, tiers, ...args) =>
  kerf('terrain', 'build', ...args, '--tiers', String(tiers), '-j', '1', '-o', join(out, name));

const hills = (column, row) => (column * column * 7 + row * 13 + column * row * 5) % 23;
const coast = (column, row) => (column + row < 9 ? -9999 : hills(column, row));
build('one-node', 1, asciiGrid('few.asc', hills, { width: 4, height: 3 }));
build('hills', 2, asciiGrid('hills.asc', hills, { width: 7, height: 6 }));
build('coast', 3, asciiGrid('coast.asc', coast, { width: 9, height: 9 }));

// Two planets. Inputs grow no larger than the largest seed, and larger ones are slow.
cpSync(join(root, 'tests/terrain/fixtures'), out, { recursive: true });

// The least planet that kerf builds is slow to read; a square plane with a radius is a quick one.
const RADIUS_AT = 32;
const wrapped = readFileSync(join(out, 'coast'));
wrapped.writeDoubleLE(100, RADIUS_AT);
writeFileSync(join(out, 'wrapped-coast'), wrapped);
