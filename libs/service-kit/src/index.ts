import 'reflect-metadata';

export * from './address-guard.ts';
export * from './fault-points.ts';
export * from './instances.ts';
export * from './lifecycle.ts';
export * from './logger.ts';
export * from './metrics.ts';
export * from './nats.ts';
export * from './rpc.ts';
export * from './settings.ts';
export * from './tracing.ts';
export * from './watchdog.ts';
