// The blocking client's thread: it makes the calls while the caller's thread waits.
import { workerData } from 'node:worker_threads';
import { RecursiveOrchestratorClient } from './client';
import type { SyncCall, SyncReply, ThreadData } from './sync-client';

const { options, port, bell }: ThreadData = workerData;
const client = new RecursiveOrchestratorClient(options);

function ring(): void {
  Atomics.store(bell, 0, 1);
  Atomics.notify(bell, 0);
}

port.on('message', async (call: SyncCall) => {
  const result =
    call.method === 'submitJob' ? client.submitJob(call.request, call.options) : client.waitForCompletion(call.id);
  const reply: SyncReply = await result.then(
    (value) => ({ value }),
    ({ code = 'invalid_request', message, status }) => ({ error: { code, message, status } }),
  );
  port.postMessage(reply);
  ring();
});
ring();
