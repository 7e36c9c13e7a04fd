import { BUG, FIX } from './repository.ts';

export interface Reply {
  text: string;
  calls?: [name: string, args: object][];
}

const RUN_TESTS: Reply['calls'] = [['bash', { command: 'node --test --test-reporter=spec' }]];

const passed = (result: string): boolean => result.endsWith('[exit code 0]');

/** The scripted model's next reply, given how many rounds of tools the turn has had and the last result. */
export function nextReply(round: number, result: string): Reply {
  if (round === 0)
    return {
      text: 'I am a scripted model, and I know one job: fixing this test. First I will run it.',
      calls: RUN_TESTS,
    };
  if (round === 1 && passed(result)) return { text: 'The tests already pass, and my script has nothing else.' };
  if (round === 1 && result.includes('no cent is lost')) {
    return {
      text: '"no cent is lost" fails. I will read the test and the code.',
      calls: [
        ['read_file', { path: 'test/split.test.js' }],
        ['read_file', { path: 'src/split.js' }],
      ],
    };
  }
  if (round === 2 && result.includes(BUG)) {
    return {
      text: 'Each share is rounded down, and the cents left over go to nobody.',
      calls: [['edit_file', { path: 'src/split.js', old_text: BUG, new_text: FIX }]],
    };
  }
  if (round === 3 && result.startsWith('Edited')) return { text: 'Now the tests again.', calls: RUN_TESTS };
  if (round === 4 && passed(result)) {
    return {
      text: 'Fixed in src/split.js: the cents left over now go to the first people, one each. Both tests pass.',
    };
  }
  return { text: `That did not go as my script expects, so I stop here. The last result was:\n${result}` };
}
