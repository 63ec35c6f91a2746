import type { HookEvent } from '../../hosts/shared/types';

const MAX_RESIDENT_COMMAND = 64 * 1024;

/**
 * Throw this while `HookRequest.isResident`, for a call that needs the caller's whole environment or would keep other
 * callers waiting. The launcher then repeats the call, with the same `id`, in a process of its own.
 */
export class ColdPathNeeded extends Error {}

/** Turns away a shell line that would take long to parse. */
export function keepResidentQuick(event: HookEvent): void {
  const action = event.type === 'tool-call' ? event.call.action : undefined;
  if (action?.type === 'shell' && action.command.length > MAX_RESIDENT_COMMAND) throw new ColdPathNeeded();
}
