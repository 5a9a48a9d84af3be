// Presses Tab in a real bash and a real zsh.
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import test from 'node:test';
import { root, run, scratchFolder } from '../support/command.js';

const FILES = [
  'castle.wad',
  'castle.picks',
  'castle.txt.bak',
  'DOOM2.WAD',
  'my keep.pk3',
  "bob's.wad",
  'old maps/e1.wad',
  'old maps/e1.picks',
  'alps.tif',
  'alps.kerf',
  'robot.niff',
  'robot.png',
  'tiles/layer.json',
  'tiles.log',
  'odd/heights.xyz',
];

// What is typed, and in brackets what Tab adds.
const CASES = [
  'kerf no[des]',
  'kerf terrain ti[les]',
  'kerf scene conv[ert]',
  'kerf --vers[ion]',
  'kerf nodes --eff[ort]',
  'kerf check --he[lp]',
  'kerf check --eff[]',
  'kerf terrain tiles --max-z[oom]',
  'kerf nodes --effort b[est]',
  'kerf nodes --effort=f[ast]',
  'kerf nodes castle.wad --strict --format va[nilla]',
  'kerf nodes --only nodes,r[eject]',
  'kerf terrain tiles --format q[uantized-mesh]',
  'kerf terrain mesh --effort f[]',
  'kerf nodes --map cas[]',
  'kerf nodes cas[tle.wad]',
  'kerf check D[OOM2.WAD]',
  'kerf check my[\\ keep.pk3]',
  'kerf check my\\ k[eep.pk3]',
  'kerf check "my k[eep.pk3"]',
  "kerf check 'my k[eep.pk3']",
  "kerf check bob[\\'s.wad]",
  'kerf check old[\\ maps]',
  'kerf check old\\ maps/[e1.wad]',
  'kerf check ~/cas[tle.wad]',
  'kerf check ~/old\\ maps/[e1.wad]',
  'kerf check $HOME/cas[tle.wad]',
  'kerf check ./cas[tle.wad]',
  'kerf nodes --picks=old\\ maps/[e1.picks]',
  'kerf nodes --effort=fast cas[tle.wad]',
  'kerf nodes --only=nodes,b[lockmap]',
  'kerf nodes --only nodes,reject,[blockmap]',
  'kerf nodes -j 2 cas[tle.wad]',
  'kerf terrain serve old[\\ maps]',
  'kerf nodes castle.wad --picks cas[tle.picks]',
  'kerf nodes --picks=cas[tle.picks]',
  'kerf -X -o built.wad cas[tle.wad]',
  'kerf terrain build al[ps.tif]',
  'kerf terrain build odd/h[eights.xyz]',
  'kerf terrain select al[ps.kerf]',
  'kerf terrain serve til[es]',
  'kerf view rob[ot.niff]',
  'kerf view robot.niff --shot rob[ot.png]',
];

const cwd = scratchFolder();
for (const name of FILES) {
  mkdirSync(dirname(join(cwd, name)), { recursive: true });
  writeFileSync(join(cwd, name), '');
}

for (const shell of ['bash', 'zsh']) {
  test(`${shell} completes commands, options, choices and files`, () => {
    const typed = CASES.map((line) => line.replace(/\[.*/, ''));
    const driver = [join(root, 'tests/manual/type_keys.zsh'), shell, join(root, 'completions')];
    const env = { ...process.env, TERM: 'vt100', HOME: cwd };
    const { stdout } = run('zsh', ['-f', ...driver, ...typed], { cwd, env, timeout: 120_000 });
    // The shells differ in what they put after a finished word.
    const lines = stdout
      .trimEnd()
      .split('\n')
      .map((line) => line.replace(/[ =,/]$/, ''));
    assert.deepEqual(
      lines,
      CASES.map((line) => line.replace(/[[\]]/g, '')),
    );
  });
}
