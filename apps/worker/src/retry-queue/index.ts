export { RETRY_QUEUE_LIMIT, type RetryJob, type RetryJobState } from "./protocol.ts";
export {
  type RetryOutcome,
  type RetryQueue,
  type RetryQueueOptions,
  type RetryQueueStatus,
  startRetryQueue,
} from "./retry-queue.ts";
