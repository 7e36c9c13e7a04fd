import { Projection } from '../src/projection.ts';

test('an approval that ends in the statement that asks it is inserted as ended', () => {
  const projection = new Projection();
  const events = [
    { type: 'approval.decided', approvalId: 'earlier', decision: 'expired' },
    { type: 'approval.requested', approvalId: 'late', callId: 'c', name: 'bash' },
    { type: 'approval.decided', approvalId: 'late', decision: 'expired' },
  ];
  for (const [at, event] of events.entries()) projection.add('s', { ...event, turnId: 't', seq: at + 1 });
  expect(projection).toMatchObject({
    asked: [{ id: 'late', status: 'expired', request_seq: 2, decision_seq: 3 }],
    unanswered: [{ id: 'earlier', status: 'expired' }],
  });
});
