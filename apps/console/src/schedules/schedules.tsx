import type { ReactNode } from 'react';
import { Route, Switch, useSearchParams } from 'wouter';
import { Editor, EditorOf } from './editor/editor.tsx';
import { ScheduleList } from './list.tsx';
import { SchedulePage } from './schedule-page.tsx';
import { WithSchedule } from './with-schedule.tsx';

export default function SchedulesPage(): ReactNode {
  const original = useSearchParams()[0].get('from');
  return (
    <Switch>
      <Route path="/schedules/new">
        {original ? (
          <WithSchedule key={original} id={original}>
            {(schedule) => <EditorOf schedule={schedule} isCopy />}
          </WithSchedule>
        ) : (
          <Editor />
        )}
      </Route>
      <Route path="/schedules/:id/edit">
        {({ id }) => (
          <WithSchedule key={`edit ${id}`} id={id}>
            {(schedule) => <EditorOf schedule={schedule} isCopy={false} />}
          </WithSchedule>
        )}
      </Route>
      <Route path="/schedules/:id">
        {({ id }) => (
          <WithSchedule key={id} id={id}>
            {(schedule) => <SchedulePage schedule={schedule} />}
          </WithSchedule>
        )}
      </Route>
      <Route>
        <ScheduleList />
      </Route>
    </Switch>
  );
}
