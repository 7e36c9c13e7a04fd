import { run } from './run.ts';

/** The machine's Docker engine, with the methods of `Podman`. */
export class Docker {
  name = 'docker';
  run = run;
  cli = (args, options) => run(['docker', ...args], options);
  checkingHealth = (work) => work;
  async close() {}
}
