// `kerf check` beside ZDBSP's build of the same file, and the worst visplane count of each builder's
// trees. With --long the second covers all of freedoom2's maps, which takes some minutes.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import {
  build,
  cpuName,
  isOnPath,
  kerfPath,
  output,
  printTable,
  race,
  scratch,
} from './support/measure.js';
import { mapsOnly, readLumps, writeLumps } from '../tests/support/wad.js';

const freedoom = mapsOnly(readLumps('/usr/share/games/doom/freedoom2.wad'));
const input = join(scratch, 'check-in.wad');
const built = join(scratch, 'check-out.wad');

/**
 * @param {string} title
 * @param {string} flags How kerf builds the lumps that are checked.
 */
function timeCheck(title, flags) {
  output([kerfPath, 'nodes', input, '-o', built, ...flags.split(' ')]);
  const zdbsp = ['zdbsp', '-q', built, '-o', join(scratch, 'check-zdbsp.wad')];
  const [building, checking] = race([zdbsp, [kerfPath, 'check', built, '-j', '1']], 3);
  return [title, building.toFixed(3), checking.toFixed(3), (checking / building).toFixed(2)];
}

function compareSpeed() {
  writeLumps(input, freedoom);
  const rows = [
    timeCheck('freedoom2, vanilla nodes, real REJECT', '--reject real'),
    timeCheck('freedoom2, vanilla and GL nodes, real REJECT', '--format gl2 --reject real'),
  ];
  output([join(build, 'make-map'), input, 'doom', '2000']);
  rows.push(timeCheck('2,000 generated lines, real REJECT', '--reject real'));
  output([join(build, 'make-map'), input, 'udmf', '60000']);
  rows.push(timeCheck('60,000 generated lines of UDMF', '--format xgl'));
  const headings = ['file', 'zdbsp -q, seconds', 'kerf check -j 1, seconds', 'x ZDBSP'];
  printTable(`Checking against building (${cpuName()})`, [headings, ...rows]);
}

/**
 * Spots 40 apart are not those that kerf's search looks from, so it gains nothing by knowing them.
 * @returns {number[]}
 */
function worstVisplanes() {
  const command = ['check', built, '--limits', '--spacing', '40', '--json'];
  const { stdout } = spawnSync(kerfPath, command, { encoding: 'utf8', maxBuffer: 1 << 30 });
  /** @type {{limits: {visplanes: {worst: number}}}[]} */
  const maps = JSON.parse(stdout).maps;
  return maps.map(({ limits }) => limits.visplanes.worst);
}

/** @param {number} step Between the maps that are measured. */
function compareVisplanes(step) {
  let map = -1;
  const chosen = freedoom.filter((_, i) => {
    if (freedoom[i + 1]?.name === 'THINGS') map++;
    return map % step === 0;
  });
  writeLumps(input, chosen);
  const results = [
    'kerf nodes --effort best --favour visplanes --reject zero',
    'kerf nodes --effort best --reject zero',
    'kerf nodes --reject zero',
    'zdbsp -q',
    'zokumbsp -na=d -rz -bo=0r-',
    'vigilantbsp -d -na=2 -rz',
    'ajbsp -n',
    'elfbsp',
  ].flatMap((title) => {
    const [name, ...flags] = title.split(' ');
    const program = name === 'kerf' ? kerfPath : name;
    if (!isOnPath(program)) return [];
    const [seconds] = race([[program, ...flags, input, '-o', built]], 1);
    return [{ title, seconds, worst: worstVisplanes() }];
  });
  const favoured = results[0].worst;
  const rows = results.map(({ title, seconds, worst }) => [
    title,
    seconds.toFixed(1),
    (worst.reduce((sum, count) => sum + count) / worst.length).toFixed(1),
    worst.filter((count) => count > 128).length,
    [-1, 0, 1]
      .map((sign) => worst.filter((count, i) => Math.sign(favoured[i] - count) === sign).length)
      .join(' / '),
  ]);
  const headings = [
    'builder',
    'seconds',
    'mean',
    'maps over 128',
    'first is lower / equal / higher',
  ];
  printTable(`The worst visplane count of ${favoured.length} of freedoom2's maps`, [
    headings,
    ...rows,
  ]);
}

compareSpeed();
compareVisplanes(process.argv.includes('--long') ? 1 : 4);
