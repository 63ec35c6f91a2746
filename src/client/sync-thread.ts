// The blocking client's thread: it makes the calls while the caller's thread waits.
import { workerData } from 'node:worker_threads';
import { RecursiveOrchestratorClient } from './client';
import type { SyncCall, SyncReply, ThreadData } from './sync-client';

const { options, port, replyFlag }: ThreadData = workerData;
const client = new RecursiveOrchestratorClient(options);

function wakeCaller(): void {
  Atomics.store(replyFlag, 0, 1);
  Atomics.notify(replyFlag, 0);
}

port.on('message', async (call: SyncCall) => {
  const result =
    call.method === 'submitJob' ? client.submitJob(call.request, call.options) : client.waitForCompletion(call.id);
  const reply: SyncReply = await result.then(
    (value) => ({ value }),
    ({ code = 'invalid_request', message, status }) => ({ error: { code, message, status } }),
  );
  port.postMessage(reply);
  wakeCaller();
});
wakeCaller();
