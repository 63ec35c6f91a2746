import { doctorCommand } from './doctor';
import { logCommand } from './log';
import { replayCommand } from './replay';
import { statsCommand } from './stats';
import { statuslineCommand } from './statusline';

export const INSIGHT_COMMANDS = [doctorCommand, logCommand, statsCommand, replayCommand, statuslineCommand];
