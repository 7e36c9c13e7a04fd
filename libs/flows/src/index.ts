export * from './experiment.ts';
export * from './flow.ts';
export * from './jobs.ts';
export * from './pipeline.ts';
export * from './plan/read-plan.ts';
export * from './plan/run-plan.ts';
export * from './pull-request.ts';
export * from './roles.ts';
