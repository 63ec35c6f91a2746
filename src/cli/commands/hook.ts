import type { Command } from 'commander';
import { DEFAULT_HOST, type HostName } from '../../config/hosts';
import { answerOnStdio } from '../../hook/main';
import { hostOption } from '../shared/arguments';

export function define(command: Command): void {
  command.addOption(hostOption().default(DEFAULT_HOST)).action(({ host }: { host: HostName }) => answerOnStdio(host));
}
