// Sets the clone up, then runs the given command, if any, with the project's own Node and tools.
import { handOver } from '../bin/hand-over.js';
import { root, setUp, toolEnvironment } from './setup.js';

await setUp();
const [program, ...args] = process.argv.slice(2);
if (program) handOver(program, args, { cwd: root, env: toolEnvironment });
