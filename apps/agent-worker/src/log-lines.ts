import type { LoggedEvent } from '@muster/contracts';
import type { Logger } from '@muster/service-kit';

/** Tells the operator's log what a turn did. What people and models wrote stays out of it. */
export function logEvent(logger: Logger, event: LoggedEvent): void {
  const { turnId } = event;
  switch (event.type) {
    case 'turn.started':
      return logger.info({ turnId }, 'turn started');
    case 'notice':
      return logger.info({ turnId, code: event.code, model: event.model }, 'notice');
    case 'model.finished': {
      const { callId, finish, usage, costUsd, durationMs, error, retryAt } = event;
      return logger[error ? 'warn' : 'info'](
        { turnId, callId, finish, usage, costUsd, durationMs, error, retryAt },
        'model call ended',
      );
    }
    case 'tool.finished': {
      const { callId, name: tool, status, verdict } = event;
      if (verdict || status === 'unknown')
        logger.info({ turnId, callId, tool, status, rule: verdict?.rule }, 'tool call not completed');
      return;
    }
    case 'turn.finished':
      return logger.info(
        { turnId, status: event.status, stopReason: event.stopReason, error: event.error },
        'turn finished',
      );
    default:
      return;
  }
}
