export * from './cli.ts';
export * from './conda-forge.ts';
export { isDockerAvailable } from './containers.ts';
export * from './scripted-model.ts';
export * from './seaweed.ts';
export * from './stack.ts';
export * from './test-session.ts';
export * from './until.ts';
