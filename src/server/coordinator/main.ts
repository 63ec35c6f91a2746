// The coordinator that the CLI starts on demand. It tells its starter, in one line, whether it is up.
import { writeSync } from 'node:fs';
import { messageOf } from '../../common/errors';
import type { StartReport } from './on-demand';
import { startCoordinator } from './start';

const [cwd = '/'] = process.argv.slice(2);
startCoordinator({ port: 0, cwd, env: process.env, isOnDemand: true }).then(
  (url) => tellStarter({ isUp: url !== undefined }),
  (error) => tellStarter({ isUp: false, fault: messageOf(error) }),
);

function tellStarter(report: StartReport): void {
  try {
    writeSync(1, `${JSON.stringify(report)}\n`);
  } catch {
    // The starter has gone, and others may need the coordinator all the same.
  }
  if (!report.isUp) process.exit(report.fault ? 1 : 0);
}
