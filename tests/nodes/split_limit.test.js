// The limit of splits: 2,097,152 and four a line.
import test from 'node:test';
import { capped } from '../support/command.js';
import { Drawn } from './drawn.js';

test('lines that cross too often are refused', () => {
  const map = new Drawn();
  for (let i = 1; i <= 1460; i++)
    map.line([8 * i, 0], [8 * i, 12000], 0).line([0, 8 * i], [12000, 8 * i], 0);
  const refusal = RegExp(`\\.wad: MAP01: .*limit of ${2 ** 21 + 8 * 1460} splits`);
  capped({ megabytes: 512 }).kerfFails(1, refusal, 'nodes', map.save(), '-j1', '--effort', 'fast');
});
