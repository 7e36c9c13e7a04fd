import { Fragment, type ReactNode } from 'react';
import { Route, Switch } from 'wouter';
import { MeContext, useSignIn } from './api/me.ts';
import { useAppearance } from './appearance.ts';
import { Shell } from './shell/shell.tsx';
import { DevicePage } from './sign-in/device.tsx';
import { Frame } from './sign-in/frame.tsx';
import { JoinPage } from './sign-in/join.tsx';
import { LinkPage } from './sign-in/link.tsx';
import { SignInPage } from './sign-in/sign-in.tsx';
import { Confirmations } from './ui/confirm.tsx';
import { Boundary, Problem } from './ui/problem.tsx';
import { Toasts } from './ui/toast.tsx';

function Pages(): ReactNode {
  const { data: me, error, refetch } = useSignIn();
  if (me === undefined)
    return (
      error && (
        <Frame title="Muster">
          <Problem error={error} onRetry={refetch} />
        </Frame>
      )
    );
  return (
    <Switch>
      <Route path="/link">
        <LinkPage me={me} />
      </Route>
      <Route path="/join">
        <JoinPage />
      </Route>
      <Route>
        {/* Signing in happens at whatever address was asked for, which is then shown. */}
        {me ? (
          <MeContext key={me.id} value={me}>
            <Switch>
              <Route path="/device">
                <DevicePage />
              </Route>
              <Route>
                <Shell />
              </Route>
            </Switch>
          </MeContext>
        ) : (
          <SignInPage />
        )}
      </Route>
    </Switch>
  );
}

export function App(): ReactNode {
  const [{ language }] = useAppearance();
  // Texts are translated as they are drawn, so a new language draws everything anew.
  return (
    <Fragment key={language}>
      <Boundary>
        <Pages />
      </Boundary>
      <Confirmations />
      <Toasts />
    </Fragment>
  );
}
