import { dashboardCommand } from './dashboard';
import { delegateCommand } from './delegate';
import { jobsCommand } from './jobs';
import { serveCommand } from './serve';

export const JOB_COMMANDS = [delegateCommand, jobsCommand, serveCommand, dashboardCommand];
