// The builder's limits that take hundreds of megabytes to reach: at each, and past it.
import assert from 'node:assert/strict';
import test from 'node:test';
import { repeated, zipped } from '../doom/inputs.js';
import { capped } from '../support/command.js';
import { Drawn, tried } from './drawn.js';

const mostSectors = new Drawn({ sectors: 65536 }).cells(1, 1).save();

test('a REJECT for 65,536 sectors takes little more memory than its 512 MB', () => {
  capped({ megabytes: 560 }).kerf(...tried(mostSectors));
});

test("an archive's new WADs may not unpack to more than 1 GB", () => {
  const refusal = /\.pk3: .*\.wad: .*new WADs would unpack to more than the limit/;
  capped({ megabytes: 1200 }).kerfFails(1, refusal, ...tried(zipped(repeated(mostSectors, 2))));
});

test('a map may have 2,097,152 splits and four a line', () => {
  const crossing = (count) => {
    const map = new Drawn();
    for (let i = 1; i <= count; i++)
      map.line([8 * i, 0], [8 * i, 12000], 0).line([0, 8 * i], [12000, 8 * i], 0);
    return tried(map.save(), '--only', 'nodes', '--effort', 'fast', '--json');
  };
  const { kerf, kerfFails } = capped({ megabytes: 1024, seconds: 20 });
  assert.equal(JSON.parse(kerf(...crossing(1026)).stdout).total.splits, 2 * 1026 ** 2);
  kerfFails(1, RegExp(`\\.wad: MAP01: .*limit of ${2 ** 21 + 8 * 1027} splits`), ...crossing(1027));
});
