// The coordinator that the CLI starts on demand. It reports whether it is up in one line of JSON on stdout.
import { writeSync } from 'node:fs';
import { messageOf } from '../../common/errors';
import type { StartReport } from './on-demand';
import { startCoordinator } from './start';

const [cwd = '/'] = process.argv.slice(2);
startCoordinator({ port: 0, cwd, env: process.env, isOnDemand: true }).then(
  (url) => reportStart({ isUp: url !== undefined }),
  (error) => reportStart({ isUp: false, fault: messageOf(error) }),
);

function reportStart(report: StartReport): void {
  try {
    writeSync(1, `${JSON.stringify(report)}\n`);
  } catch {
    // The command that started us has exited. Keep running, since other commands may need the coordinator.
  }
  if (!report.isUp) process.exit(report.fault ? 1 : 0);
}
