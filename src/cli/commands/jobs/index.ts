import { dashboardCommand } from './dashboard';
import { delegateCommand } from './delegate';
import { jobsCommand } from './jobs';
import { serveCommand } from './serve';
import { workerCommand } from './worker';

export const JOB_COMMANDS = [delegateCommand, jobsCommand, serveCommand, workerCommand, dashboardCommand];
