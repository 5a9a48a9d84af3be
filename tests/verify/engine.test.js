// Chocolate Doom keeps the original's limits: it must stop exactly where the checker says it will.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { run, scratchFolder } from '../support/command.js';
import { built } from '../support/maps.js';
import { check, corridor, words } from './maps.js';

const folder = scratchFolder();

/** What the engine prints after a player who starts facing east has turned to `degrees`. */
function play(wad, degrees) {
  const [WITH_FINE_TURNS, END] = [111, 0x80];
  const header = Buffer.from([WITH_FINE_TURNS, 2, 1, 1, 0, 0, 0, 1, 0, 1, 0, 0, 0]);
  const tic = (turn) => Buffer.concat([words(0, turn), Buffer.alloc(1)]);
  const tics = [tic(Math.floor((degrees * 65536) / 360)), tic(0), tic(0)];
  writeFileSync(join(folder, 'turn.lmp'), Buffer.concat([header, ...tics, Buffer.from([END])]));
  writeFileSync(join(folder, 'main.cfg'), 'screenblocks 10\n');
  writeFileSync(
    join(folder, 'extra.cfg'),
    'startup_delay 0\nfullscreen 0\nforce_software_renderer 1\nwindow_width 320\nwindow_height 240\n',
  );
  const options = '-nosound -nogui -config main.cfg -extraconfig extra.cfg -timedemo turn.lmp';
  const files = ['-iwad', '/usr/share/games/doom/freedoom2.wad', '-file', wad];
  const env = { HOME: folder, SDL_VIDEODRIVER: 'dummy', SDL_AUDIODRIVER: 'dummy' };
  const command = [...files, ...options.split(' ')];
  return run('/usr/games/chocolate-doom', command, { cwd: folder, env }).stderr;
}

function playWorstView(count) {
  const { worst, x, y, angle } = check(built(corridor(count).save()), '--limits').limits.visplanes;
  assert.equal(worst, count);
  return play(built(corridor(count).thing(x, y).save()), angle);
}

test('the engine draws the worst view of a map with 128 visplanes', () => {
  assert.match(playWorstView(128), /timed 3 gametics/);
});

test('the engine stops at the worst view of a map with 129', () => {
  assert.match(playWorstView(129), /no more visplanes|visplane overflow/);
});
