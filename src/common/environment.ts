/** A caller's environment. It is passed around because one process may answer for many callers. */
export type Environment = Readonly<Record<string, string | undefined>>;

export function homeFolder(env: Environment): string {
  // `node:os` is loaded only when needed, since each module slows a cold hook call.
  return env.HOME || process.getBuiltinModule('node:os').homedir();
}
