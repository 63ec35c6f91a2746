import { accessSync, constants, existsSync, statSync } from 'node:fs';
import type { Environment } from '../../common/environment';
import { messageOf, UserError } from '../../common/errors';
import { ancestors } from '../../common/files/paths';
import { examineDatabase, setAside, sqliteVersion } from '../../common/sqlite/health';
import { networkFileSystem, USE_LOCAL_DISK } from '../../common/sqlite/local-disk';
import { stateFolder } from '../../config/folders';
import { historyFile } from '../../hook/history/history';
import { HISTORY_MIGRATIONS } from '../../hook/history/schema';
import { dismissResidents } from '../../hook/resident/client';
import { ledgerFile } from '../../jobs/ledger/ledger';
import { isCoordinatorAlive } from '../../jobs/ledger/reports';
import { LEDGER_MIGRATIONS } from '../../jobs/ledger/schema';
import { type Check, failed, passed } from './check';

/** Checks the SQLite binding, the state folder and each database in it. */
export function checkDatabases(env: Environment): Check[] {
  const binding = checkBinding();
  if (binding.status === 'failed') return [binding];
  const folder = stateFolder(env);
  const nearest = ancestors(folder).find((each) => existsSync(each)) ?? folder;
  const network = networkFileSystem(nearest);
  // Even examining a database there could damage it.
  if (network) return [binding, failed('state', `${folder} is on a network file system (${network})`, USE_LOCAL_DISK)];
  return [
    binding,
    checkStateFolder(folder, nearest),
    checkDatabase('history', historyFile(env), HISTORY_MIGRATIONS, () => dismissResidents(env)),
    checkDatabase('jobs', ledgerFile(env), LEDGER_MIGRATIONS, () => {
      if (isCoordinatorAlive(env)) throw new UserError('the coordinator is using it. Try again once that has ended');
    }),
  ];
}

function checkBinding(): Check {
  try {
    return passed('sqlite', `SQLite ${sqliteVersion()} loads`);
  } catch (error) {
    const [cause = '', fix = 'Install the package again'] = messageOf(error).split('. Fix it with: ');
    return failed('sqlite', cause, fix);
  }
}

function checkStateFolder(folder: string, nearest: string): Check {
  try {
    if (!statSync(nearest).isDirectory()) throw new Error(`${nearest} is not a folder`);
    accessSync(nearest, constants.W_OK);
    return passed('state', `${folder} can be written`);
  } catch (error) {
    const fix = 'Make it a folder of your own, or name another in ORCHESTRATOR_HOME';
    return failed('state', `${folder} cannot be written: ${messageOf(error)}`, fix);
  }
}

function checkDatabase(name: string, file: string, migrations: readonly string[], release: () => unknown): Check {
  const { state, cause } = examineDatabase(file, migrations);
  const repair = async (): Promise<string> => {
    await release();
    const target = setAside(file);
    if (!target) throw new UserError('a running process has it open. End that process and try again');
    return `set the damaged database aside as ${target}`;
  };
  switch (state) {
    case 'absent':
      return passed(name, 'no database yet');
    case 'sound':
      return passed(name, `${file} is sound`);
    case 'damaged':
      return failed(name, `${file} is damaged: ${cause}`, 'Set it aside with: orchestrator doctor --fix', repair);
    case 'newer':
      return failed(name, `a newer version wrote ${file}`, 'Upgrade orchestrator');
    case 'locked':
      return failed(name, `${file} is locked`, 'End the process that is writing to it');
    case 'unusable':
      return failed(name, `${file} cannot be used: ${cause}`, 'Make it a file that you can write, on a disk with room');
  }
}
