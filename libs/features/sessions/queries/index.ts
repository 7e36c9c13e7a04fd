export { copyAttachments } from './attachments.ts';
export { costOfChildTurn } from './child-costs.ts';
export { copyToLookAt } from './copy-to-look-at.ts';
export { descendantsOf, turnsOfWork } from './families.ts';
export { createFork, forkedLog, type LogToFork } from './forks.ts';
export { admitPersonalMemory, holdsPersonalMemory } from './personal-memory.ts';
export { listSessions } from './session-list.ts';
export { getTurn, turnExists } from './turns.ts';
