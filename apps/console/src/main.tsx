import './styles/index.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { cache } from './api/cache.ts';
import { App } from './app.tsx';
import { askBeforeLeaving } from './ui/leaving.ts';

// A part of the console that is loaded late is gone from a server that has been upgraded since.
addEventListener('vite:preloadError', () => {
  if (performance.now() > 10_000 && navigator.onLine) location.reload();
});

addEventListener('click', askBeforeLeaving, { capture: true });

createRoot(document.getElementById('root') ?? document.body).render(
  <StrictMode>
    <QueryClientProvider client={cache}>
      <App />
    </QueryClientProvider>
  </StrictMode>,
);
