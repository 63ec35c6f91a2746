/** One of our own commands. */
export interface OwnCommand {
  /** Its line in the CLI's help. */
  summary: string;
  /** Why the person must approve when an agent runs it. `null` if no approval is needed, or if its flags decide. */
  personsChoice: string | null;
  subcommands?: Record<string, OwnCommand>;
}

export const CHANGES_POLICY = 'changes the settings, the registration or the violations';
export const CHANGES_FILES = "changes the person's files";

const free = (summary: string): OwnCommand => ({ summary, personsChoice: null });
const asked = (summary: string, personsChoice = CHANGES_POLICY): OwnCommand => ({ summary, personsChoice });

/** The CLI is built from this table and the hook judges by it, so no command can exist that the hook doesn't know. */
export const OWN_COMMANDS = {
  install: asked('register the hook with an assistant, and enable it in this project'),
  uninstall: asked('undo install'),
  enable: asked('hold the main agent to the orchestrator role in this project'),
  disable: asked('let every call pass in this project'),
  'set-level': asked('choose how firmly this project enforces the role'),
  'reset-violations': asked("close the circuit breaker and clear the count, in all of this project's sessions"),
  status: free("show this project's level, hooks and latest sessions"),
  config: {
    ...free('show or change settings'),
    subcommands: {
      show: free('every setting, with its source'),
      get: free('one setting'),
      set: asked('change a setting, for you in this project'),
      add: asked('add to a list, such as rules.allow'),
      reset: asked('remove one setting, or all but `enabled`'),
    },
  },
  explain: free("show a shell command's class and why, without running or recording it"),
  hook: asked('judge one tool call on standard input (hosts run this)'),
  doctor: free('check that the hook, its settings and its databases work'),
  log: free("show the hook's decisions in this project, and what opened a breaker"),
  stats: free('count delegations, lookups and violations by day, and list the calls most often denied'),
  replay: free('try the policy on past Claude Code sessions, recording nothing'),
  statusline: free("print one line for Claude Code's status line"),
  delegate: free('have a job do a request, wait, and print a short result'),
  jobs: {
    ...free('look at, wait for, cancel and apply jobs'),
    subcommands: {
      list: free("this project's jobs, newest first"),
      show: free("a job's results in full"),
      wait: free('wait for a job, and print a short result'),
      tree: free("a job's organisation chart"),
      logs: free("what a job's workers printed"),
      cancel: free('stop a job and all below it'),
      retry: asked("run a failed job's unfinished tasks again", "renews a job's budget and runs its commands again"),
      diff: free("a job's patch, then what unfinished work changed"),
      apply: asked("bring a job's changes into your tree, wholly or not at all", CHANGES_FILES),
      undo: asked("take a job's changes out of your tree again", CHANGES_FILES),
      discard: free("mark a job's changes as not wanted"),
      prune: asked('remove the runs that have ended, of every project', 'deletes the results of jobs'),
    },
  },
  serve: asked('run the coordinator and its REST API in the foreground', 'opens the API to other programs'),
  worker: asked("run a coordinator's tasks on this machine", 'runs jobs of others on this machine'),
  dashboard: free('watch runs and sessions in the browser'),
} satisfies Record<string, OwnCommand>;
