// `kerf view` in a window on a virtual display, which ends with the test.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { kerfPath, run, scratchFolder } from '../support/command.js';

const [WIDTH, HEIGHT] = [160, 120];

/** Resolves once a window whose title holds `word` is open and has the keyboard. */
export async function openWindow(t, word, ...args) {
  const folder = scratchFolder();
  const screen = ['-screen', '0', `${WIDTH}x${HEIGHT}x24`, '-fbdir', folder, '-nocursor'];
  const server = spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp', '-noreset', ...screen]);
  t.after(() => server.kill());
  const display = `:${String((await once(server.stdout, 'data'))[0]).trim()}`;
  const env = { ...process.env, DISPLAY: display };
  const command = ['view', ...args, '--size', `${WIDTH}x${HEIGHT}`];
  const viewer = spawn(kerfPath, command, { env, stdio: 'inherit' });
  t.after(() => viewer.kill());
  const exited = once(viewer, 'exit');
  const xdotool = (...words) => run('xdotool', words, { env }).stdout;

  async function until(holds) {
    for (const end = Date.now() + 120000; ; await sleep(100)) {
      const title = xdotool('search', '--name', word, 'getwindowname').trim();
      if (title && holds(title)) return title;
      assert.ok(Date.now() < end && viewer.exitCode === null, `stuck at "${title}"`);
    }
  }

  /** Red, green and blue at a share of the screen's width and height. */
  function colorAt(x, y) {
    const pixels = readFileSync(join(folder, 'Xvfb_screen0')).subarray(-4 * WIDTH * HEIGHT);
    const at = 4 * (Math.floor(y * HEIGHT) * WIDTH + Math.floor(x * WIDTH));
    return [pixels[at + 2], pixels[at + 1], pixels[at]];
  }

  await until(() => true);
  xdotool('search', '--name', word, 'windowfocus', '--sync');
  return { xdotool, until, colorAt, exited };
}
