// Where a build put its nodes.
import { lumpsByName } from '../support/maps.js';

/** What each lump of nodes holds: its signature, 'empty' or 'data'. */
export function layoutOf(path) {
  const describe = (bytes) => {
    const start = bytes.toString('latin1', 0, 4);
    return /^([XZ](NOD|GL[N23])|[gx]Nd\d)$/.test(start) ? start : bytes.length ? 'data' : 'empty';
  };
  return Object.entries(lumpsByName(path))
    .filter(([name]) => /^(SEGS|SSECTORS|Z?NODES|REJECT|BLOCKMAP|GL_.*)$/.test(name))
    .map(([name, bytes]) => `${name}=${describe(bytes)}`)
    .join(' ');
}
