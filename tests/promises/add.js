// `make promises`: adds what is new in the product to the record. It changes and removes nothing.
import { addToRecord, recordPath } from './record.js';
import { SUBJECTS } from './subjects.js';

for (const [name, takeFacts] of Object.entries(SUBJECTS)) {
  const { broken, added } = addToRecord(recordPath(name), await takeFacts());
  for (const line of broken) console.error(`${name}: error: ${line}`);
  if (broken.length) process.exitCode = 1;
  else console.log(`${name}: added ${added.length}`);
}
