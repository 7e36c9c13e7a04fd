import type { LoggedEvent, RoleTerms, ToolSpec } from '@muster/contracts';
import type { ActiveTurn, Feature, TurnContext } from '@muster/core';
import type { Claim } from '@muster/db';
import type { ModelClient } from './models/model-client.ts';
import type { RunnerHooks, SessionRunners } from './runners/session-runners.ts';
import type { WorkerServices } from './services.ts';
import type { Line } from './telemetry/log-lines.ts';

/** A feature's module implements this, so that each claimed session's loop has the feature. */
export interface WorkerFeature {
  forSession(session: ClaimedSession): SessionFeature | SessionFeature[];
}

/** What a feature gives one session: its part of the loop, and its part in what the worker does around that. */
export interface SessionFeature extends Feature, RunnerHooks {
  /** Hears once of each event that this worker has stored. */
  onStored?(event: LoggedEvent): void;
  /** What the operator's log says of one of its events. What people, models and tools wrote stays out of it. */
  logLineFor?(event: LoggedEvent): Line | undefined;
  /** Whether finding the turn's tools would start a program in its working copy. */
  toolsNeedFiles?(turn: ActiveTurn): Promise<boolean>;
  /** A role for a subagent that is not one of the team's. It refuses by throwing. */
  findRole?(context: TurnContext, name: string, cancel: AbortSignal): Promise<RoleTerms | undefined>;
}

/** A session, for as long as this worker has it. */
export interface ClaimedSession {
  services: WorkerServices;
  claim: Claim;
  /** Aborts when the worker gives the session up. */
  halt: AbortSignal;
  runners: SessionRunners;
  models: ModelClient;
  /** These two can be read once the loop runs. */
  readonly features: readonly SessionFeature[];
  readonly turn: ActiveTurn | null;
}

export interface BuiltInTools {
  /** Those that models have. */
  offered: readonly ToolSpec[];
  /** Those for the calls that Muster makes itself. */
  own: readonly ToolSpec[];
}
