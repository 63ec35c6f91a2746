import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { bundlePath } from '../../../common/files/package-root';
import type { Pace } from './pace';
import { SMALL_FILE_WORK } from './small-files';

/** With fewer files than this, starting a thread takes longer than it saves. */
const MIN_FILES_FOR_A_THREAD = 1000;
const MAX_THREADS = 4;

type Work = typeof SMALL_FILE_WORK;

/** Calls one of the functions for small files with each list of arguments, on several cores if there are many. */
export async function forEachSmallFile<Name extends keyof Work>(
  name: Name,
  calls: Parameters<Work[Name]>[],
  pace: Pace,
): Promise<ReturnType<Work[Name]>[]> {
  const count = Math.min(MAX_THREADS, availableParallelism(), Math.floor(calls.length / MIN_FILES_FOR_A_THREAD));
  if (count < 2) {
    const results = [];
    for (const call of calls) {
      if (pace.isDue) await pace.rest();
      results.push(Reflect.apply(SMALL_FILE_WORK[name], undefined, call));
    }
    return results;
  }
  const share = Math.ceil(calls.length / count);
  const threads = Array.from({ length: count }, (_, number) => {
    const workerData = { name, calls: calls.slice(number * share, (number + 1) * share) };
    return new Worker(bundlePath('file-thread.cjs'), { workerData });
  });
  try {
    return (await Promise.all(threads.map((thread) => once(thread, 'message', { signal: pace.signal })))).flat(2);
  } finally {
    await Promise.all(threads.map((thread) => thread.terminate()));
  }
}
