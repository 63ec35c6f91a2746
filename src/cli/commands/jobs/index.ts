import { dashboardCommand } from '../dashboard';
import { serveCommand } from '../serve';
import { workerCommand } from '../worker';
import { delegateCommand } from './delegate';
import { jobsCommand } from './jobs';

export const JOB_COMMANDS = [delegateCommand, jobsCommand, serveCommand, workerCommand, dashboardCommand];
