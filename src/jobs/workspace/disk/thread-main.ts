// The entry point of the threads that `forEachSmallFile` starts.
import { parentPort, workerData } from 'node:worker_threads';
import { SMALL_FILE_WORK } from './small-files';

const { name, calls }: { name: keyof typeof SMALL_FILE_WORK; calls: unknown[][] } = workerData;
parentPort?.postMessage(calls.map((call) => Reflect.apply(SMALL_FILE_WORK[name], undefined, call)));
