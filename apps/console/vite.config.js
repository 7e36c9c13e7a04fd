import react from '@vitejs/plugin-react';

const gateway = process.env.MUSTER_URL ?? 'http://127.0.0.1:7420';

/** The content security policy refuses <style> elements and style attributes, so xterm.js sets its styles through the CSSOM. */
const xtermWithoutInlineStyles = {
  name: 'xterm-without-inline-styles',
  apply: 'build',
  transform: {
    filter: { id: /@xterm\/xterm\/lib\// },
    handler: (code) =>
      code
        .replaceAll('createElement("style")', 'createElement("adopted-style")')
        .replaceAll('.setAttribute("style",', '.style.cssText=('),
  },
};

/** Every browser that the console runs in takes WOFF2, and the other two formats would triple the size of KaTeX's fonts. */
const katexWithOneFontFormat = {
  name: 'katex-with-one-font-format',
  enforce: 'pre',
  transform: {
    filter: { id: /katex\.min\.css$/ },
    handler: (code) => code.replace(/,url\([^)]+\.(woff|ttf)\) format\([^)]+\)/g, ''),
  },
};

export default {
  plugins: [react(), xtermWithoutInlineStyles, katexWithOneFontFormat],
  logLevel: 'warn',
  build: {
    // The first with all that the source uses, URL.parse and light-dark() among it.
    target: ['chrome126', 'firefox126', 'safari18'],
    // The content security policy allows no data: URL.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1000,
    license: { fileName: 'licenses.md' },
  },
  server: { proxy: { '/v1': gateway, '/auth': gateway } },
};
