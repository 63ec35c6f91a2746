// The watchdog. When the process that runs attempts dies, standard input closes, and the remaining workers are ended.
import { forEachLine } from '../../common/text/lines';
import { endTree } from './end-tree';
import type { TreeIdentity } from './tree';
import type { WatchdogMessage } from './watchdog';

const trees = new Map<string, TreeIdentity>();
void forEachLine(process.stdin, (line) => {
  const message: WatchdogMessage = JSON.parse(line);
  if ('watch' in message) trees.set(message.watch.marker, message.watch);
  else trees.delete(message.forget);
}).then(() => Promise.all([...trees.values()].map(endTree)));
