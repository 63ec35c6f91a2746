import type { Command } from 'commander';
import { UserError } from '../../common/errors';
import { withExistingHistory } from '../../hook/history/history';
import { projectHere } from '../shared/here';
import { counted, print } from '../terminal/output';

export function define(command: Command): void {
  command.option('--session <id>', 'only this session').action(({ session }: { session?: string }) => {
    const count = withExistingHistory(process.env, (history) =>
      session === undefined
        ? history.resetSessions('project', projectHere().root)
        : history.resetSessions('id', session),
    );
    if (session !== undefined && !count) {
      throw new UserError(`there is no session "${session}". \`orchestrator status\` lists them.`);
    }
    print(`Reset ${counted(count ?? 0, 'session')}.`);
  });
}
